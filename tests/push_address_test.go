package tests

import (
	"testing"

	"gitctx/tests/testkit"
)

func TestPrintedAddressIsTheOnePushedTo(t *testing.T) {
	t.Parallel()
	for name, setting := range map[string]func(origin, other string) (key, value string){
		"pushurl":       func(_, other string) (string, string) { return "remote.origin.pushurl", other },
		"pushInsteadOf": func(origin, other string) (string, string) { return "url." + other + ".pushInsteadOf", origin },
		"insteadOf":     func(origin, other string) (string, string) { return "url." + other + ".insteadOf", origin },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			team := testkit.NewTeam(t)
			ana, fork := team.Clone("ana"), team.Dir+"/fork/acme-api.git"
			ana.Git("init", "-q", "--bare", fork)
			key, value := setting(team.Remote, fork)
			ana.Git("config", key, value)
			testkit.Contains(t, ana.Ctx("init", "--remote", "origin", "--no-hooks", "--no-mcp"), "Pages will go to "+fork)
			testkit.Contains(t, ana.Ctx("status"), "Server: "+fork)
			testkit.Equal(t, testkit.JSON[struct{ URL string }](ana, "remote").URL, fork)
			for _, slug := range []string{"first", "second"} {
				ana.Write(slug, "concept", "A page.\n")
				testkit.Contains(t, ana.Ctx("push"), "to acme-api ("+fork+")", "Pushed 1 page(s)")
			}
			testkit.Contains(t, everythingOn(ana, fork), "second.md")
			testkit.Equal(t, team.Git("for-each-ref", "refs/ctx"), "")
		})
	}
}

func TestPushAddressThatNobodyChoseIsRefused(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	fork := team.Dir + "/fork.git"
	ben.Git("init", "-q", "--bare", fork)
	ben.Git("config", "remote.origin.pushurl", fork)
	ben.Write("mine", "concept", "Mine.\n")
	pushEdit(ana, "Ten", "Twenty")
	testkit.Contains(t, ben.Ctx("pull"), "Pulled 1 page(s)")
	for _, said := range []string{ben.Fails(1, "push"), ben.Ctx("status"), ben.Fails(1, "doctor")} {
		testkit.Contains(t, said, "read from "+team.Remote, "send them to "+fork)
	}

	ben.Git("config", "remote.origin.pushurl", "no_push")
	testkit.Contains(t, ben.Ctx("pull"), "Already up to date")
	testkit.Contains(t, ben.Fails(1, "push"), "no_push")

	// Among several, the same repository by another transport is the server still.
	ben.Git("config", "remote.origin.pushurl", fork)
	ben.Git("config", "--add", "remote.origin.pushurl", "file://"+team.Remote)
	testkit.Contains(t, ben.Ctx("push"), "file://"+team.Remote, "Pushed 1 page(s)")
	team.Git("update-ref", "-d", "refs/ctx/main")
	ben.Git("config", "--unset-all", "remote.origin.pushurl")
	testkit.Contains(t, ben.Fails(1, "push"), "--recreate")
	testkit.Equal(t, ben.In(fork).Git("for-each-ref"), "")
}

func TestSHA256RepositoryIsToldAtInit(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana, origin := team.Outsider("ana"), team.Dir+"/sha256.git"
	ana.Git("init", "-q", "--bare", "--object-format=sha256", origin)
	ana.Git("init", "-q", "--object-format=sha256")
	ana.Git("remote", "add", "origin", origin)
	testkit.Contains(t, ana.Fails(1, "init", "--remote", "origin"), "uses SHA-256", "SHA-1 remote")
	testkit.Equal(t, ana.Exists(".contexo.toml"), false)
	testkit.Contains(t, ana.Ctx("init", "--no-hooks", "--no-mcp"), "SHA-1 remote", "Pages stay local")
	ana.WriteFile("trial.go", "package billing\n")
	ana.Commit("Start")
	ana.Git("push", "-q", "origin", "main")
	testkit.Contains(t, ana.Fails(1, "remote", "set", "origin"), "uses SHA-256")

	ana.Ctx("remote", "set", team.Remote)
	ana.Write("trials", "concept", "Thirty days.\n", "--code", "trial.go")
	ana.Ctx("push")
	testkit.Contains(t, serverPage(team, "trials"), "Thirty days.")
	testkit.Contains(t, ana.Try("doctor").Stdout, team.Remote+" (refs/ctx/main)")
}
