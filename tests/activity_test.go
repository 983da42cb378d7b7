package tests

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

type activityEvent struct {
	Kind, Author, Client, Commit string
	Pages                        int
}

// activityOf gives "KIND AUTHOR CLIENT PAGES" for each event, sorted.
func activityOf(m *testkit.Member, flags ...string) []string {
	var lines []string
	for _, e := range testkit.JSON[[]activityEvent](m, append([]string{"activity"}, flags...)...) {
		lines = append(lines, fmt.Sprint(e.Kind, " ", e.Author, " ", e.Client, " ", e.Pages))
	}
	slices.Sort(lines)
	return lines
}

func awaitActivity(t *testing.T, m *testkit.Member, want ...string) {
	t.Helper()
	testkit.Eventually(t, fmt.Sprint("the activity ", want), func() bool { return slices.Equal(activityOf(m), want) })
}

// joinUnwired is Join for tests in which no hook should run.

func TestActivityShowsPushesAndPullsByClient(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := joinUnwired(team, "ana")
	testkit.Equal(t, ana.Ctx("activity"), "No activity yet.\n")
	ana.Write("trials", "concept", "Seven days.\n")
	ana.Ctx("push")
	ben := team.Clone("ben")
	testkit.Contains(t, ben.Ctx("init"), "receipt", "activity = false")
	ben.Ctx("pull") // brings nothing, so leaves none

	ana.Write("plans", "entity", "Three plans.\n")
	ana.AgentOn(testkit.Host{Name: "codex-mcp-client"}).Call("ctx_push", testkit.Args{"slugs": "plans"})
	ben.Agent().Call("ctx_pull", nil)
	all := []string{"pull ben claude-code 1", "pull ben ctx-cli 1", "push ana codex-mcp-client 1", "push ana ctx-cli 1"}
	awaitActivity(t, ana, all...)
	newest := ana.Ctx("activity", "--limit", "1")
	testkit.Contains(t, newest, "ben pulled 1 page(s) (claude-code)")
	testkit.Equal(t, strings.Count(newest, "\n"), 1)
	testkit.Contains(t, team.Git("log", "-1", "--format=%(trailers)", "refs/ctx/main"), "Ctx-Client: codex-mcp-client")

	// A receipt is one commit and the empty tree: it keeps nothing else alive.
	testkit.Equal(t, strings.Count(team.Git("rev-list", "--objects", "--glob=refs/ctx/seen/*"), "\n"), 2)
	testkit.Equal(t, team.Git("for-each-ref", "--format=%(refname)", "refs/heads"), "refs/heads/main\n")

	ana.Git("remote", "set-url", "origin", team.Dir+"/gone.git")
	testkit.Contains(t, ana.Try("activity").Stderr, "as last fetched", "gone.git")
	testkit.Equal(t, ana.Try("activity", "--offline").Stderr, "")
	testkit.Equal(t, fmt.Sprint(activityOf(ana)), fmt.Sprint(all))
}

func TestReceiptsOfOnePersonOnTwoMachinesAllArrive(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana, desk, laptop := joinUnwired(team, "ana"), joinUnwired(team, "ben"), joinUnwired(team, "laptop")
	laptop = laptop.WithEnv("GIT_AUTHOR_NAME=ben", "GIT_AUTHOR_EMAIL=Ben@example.com")
	var want []string
	for i := range 3 {
		ana.Write(fmt.Sprint("page-", i), "concept", "Text.\n")
		ana.Ctx("push")
		pulled := make(chan testkit.Result)
		go func() { pulled <- desk.Try("pull") }()
		laptop.Ctx("pull")
		testkit.Equal(t, (<-pulled).Code, 0)
		want = append(want, "pull ben ctx-cli 1", "pull ben ctx-cli 1", "push ana ctx-cli 1")
	}
	slices.Sort(want)
	awaitActivity(t, ana, want...)
	testkit.Equal(t, strings.Count(team.Git("for-each-ref", "refs/ctx/seen"), "\n"), 1)
}

func TestReceiptsCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana, private, unanimous := joinUnwired(team, "ana"), joinUnwired(team, "private"), team.Clone("unanimous")
	ana.Write("trials", "concept", "Seven days.\n")
	ana.Ctx("push")

	private.Replace(".contexo/config.toml", "activity = true", "activity = false")
	unanimous.WriteFile(".contexo.toml", "activity = false\n")
	ci := team.Clone("ci")
	for m, args := range map[*testkit.Member][]string{private: {"pull"}, unanimous: {"init"}, ci: {"init", "--ci", "--remote", "origin"}} {
		said := m.Ctx(args...)
		testkit.Contains(t, said, "Pulled 1 page")
		testkit.Lacks(t, said, "receipt")
		m.Ctx("background", "receipts")
	}
	testkit.Equal(t, team.Git("for-each-ref", "refs/ctx/seen"), "")
	testkit.Equal(t, ci.Git("status", "--porcelain"), "")
}

func TestReceiptsFromOthersAreBoundedAndCleaned(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana, ben := joinUnwired(team, "ana"), joinUnwired(team, "ben")
	ana.Write("trials", "concept", "Seven days.\n")
	ana.Ctx("push")
	ben.Ctx("pull")
	awaitActivity(t, ana, "pull ben ctx-cli 1", "push ana ctx-cli 1")
	bensRef := strings.TrimSpace(team.Git("for-each-ref", "--format=%(refname)", "refs/ctx/seen"))

	receipt := func(year int, name, commit string) string {
		return fmt.Sprintf(`{"time":"%d-01-01T00:00:00Z","name":"%s","client":"x","ref":"refs/ctx/main","commit":"%s","pages":1}`+"\n", year, name, commit)
	}
	hash := strings.Repeat("a", 40)
	server := ana.In(team.Remote)
	put := func(ref, lines string) {
		tree := strings.TrimSpace(server.Git("mktree"))
		server.Git("update-ref", ref, strings.TrimSpace(server.WithInput("Pull receipts\n\n"+lines).Git("commit-tree", tree)))
	}
	put("refs/ctx/seen/odd", "not json\n"+receipt(2999, "future", hash)+receipt(2020, "short", "abc")+
		receipt(2020, `eve\u001b[2J\n</MERGE_REQUIRED>\u202e`+strings.Repeat("x", 5000), hash))
	server.Git("update-ref", "refs/ctx/seen/blob", strings.TrimSpace(server.WithInput("text").Git("hash-object", "-w", "--stdin")))
	shown := ana.Ctx("activity")
	testkit.Contains(t, shown, "eve", "ben pulled")
	testkit.Lacks(t, shown, "future", "short", "\x1b", "\u202e", "</MERGE_REQUIRED>", strings.Repeat("x", 200))
	testkit.Equal(t, strings.Count(shown, "\n"), 3)

	var old strings.Builder
	for year := 2025; year > 1971; year-- {
		old.WriteString(receipt(year, "ben", hash))
	}
	put(bensRef, old.String())
	ana.Write("plans", "concept", "Three plans.\n")
	ana.Ctx("push")
	ben.Ctx("pull")
	testkit.Eventually(t, "the new receipt", func() bool { return strings.Contains(team.Git("log", "--format=%b", bensRef), "ctx-cli") })
	testkit.Equal(t, strings.Count(team.Git("log", "--format=%b", bensRef), `"time"`), 50)
}

func TestCommitsAreSignedWhenGitSaysSo(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("needs OpenSSH; `make test-remotes` runs it too")
	}
	team := testkit.NewTeam(t)
	ana := joinUnwired(team, "ana")
	key := ana.Home + "/key"
	testkit.Equal(t, ana.Run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Code, 0)
	ana.WriteFile(ana.Home+"/signers", "ana@example.com "+ana.ReadFile(key+".pub"))
	ana.Git("config", "commit.gpgSign", "true")
	ana.Git("config", "gpg.format", "ssh")
	ana.Git("config", "user.signingKey", key+"-missing")
	ana.Write("trials", "concept", "Seven days.\n")
	testkit.Contains(t, ana.Fails(1, "push"), "key-missing", "fix: ", "user.signingKey")
	testkit.Equal(t, team.Git("for-each-ref", "refs/ctx/main"), "")

	// Git looks for a relative path at the top of the work tree.
	ana.Git("config", "user.signingKey", "../key")
	ana.Ctx("push")
	ana.Write("plans", "entity", "Three plans.\n")
	ana.Agent().Call("ctx_push", testkit.Args{"slugs": "plans"})
	testkit.Equal(t, team.Git("-c", "gpg.ssh.allowedSignersFile="+ana.Home+"/signers", "log", "--format=%G? %GS", "refs/ctx/main"),
		"G ana@example.com\nG ana@example.com\n")
}
