package tests

import (
	"os"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

const privateNotes = "---\nPrivate: yes # for now\ntags: billing\n---\nUnfinished thoughts.\n"

func markPrivate(m *testkit.Member, slug string) {
	m.Replace(conceptFile(slug), "\n---\n", "\nprivate: true\n---\n")
}

// everythingOn is all that a bare repository's history says.
func everythingOn(m *testkit.Member, repository string) string {
	return m.In(repository).Git("log", "--all", "-p")
}

func TestPrivatePageTakesNoRouteOut(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := team.Join("ana", "--ref", "refs/heads/notes")
	ana.Write("ready", "concept", "Ready.\n")
	saveConcept(ana, "notes", privateNotes)
	testkit.Contains(t, ana.Ctx("push"), "Pushed 1 page(s)", "Left out, private or draft")
	testkit.Contains(t, ana.Fails(1, "push", "notes"), "Nothing to push", "notes.md")
	ana.Ctx("push", "--tag", "billing")
	ana.Ctx("push", "--propose")
	testkit.Contains(t, ana.Agent().Fails("ctx_push", testkit.Args{"slugs": "notes"}), "Left out, private or draft")

	testkit.Contains(t, ana.Ctx("status"), "Pages never pushed: 0", "Pages private or draft: 1")
	status := testkit.JSON[struct {
		Local []struct{ Slug string } `json:"private_or_draft"`
	}](ana, "status")
	testkit.Equal(t, status.Local[0].Slug, "notes")
	testkit.Lacks(t, ana.Run("git", "push", "origin", "main:topic").Output(), "not pushed")
	testkit.Contains(t, ana.Fails(1, "detach", "--purge"), "notes.md")

	team.Git("update-ref", "-d", "refs/heads/notes")
	ana.Ctx("push", "--recreate")
	testkit.Contains(t, everythingOn(ana, team.Remote), "Ready.")
	testkit.Lacks(t, everythingOn(ana, team.Remote), "Unfinished")
	other := team.Dir + "/other.git"
	ana.Git("init", "-q", "--bare", other)
	ana.Ctx("remote", "set", other)
	testkit.Contains(t, ana.Ctx("push"), "Pushed 1 page(s)")
	testkit.Lacks(t, everythingOn(ana, other), "Unfinished")

	ana.Replace(conceptFile("notes"), "yes", "no")
	testkit.Contains(t, ana.Ctx("push"), "Pushed 1 page(s)")
}

func TestMarkOutlastsRewrites(t *testing.T) {
	t.Parallel()
	ana := joinUnwired(testkit.NewTeam(t), "ana")
	saveConcept(ana, "unreadable", "---\ndraft: true\ncreated: soon\n---\nNotes.\n")
	ana.Write("unreadable", "concept", "Again.\n")
	ana.Write("piped", "concept", privateNotes)
	ana.Write("piped", "concept", "Again.\n")

	agent := ana.Agent()
	agentWrites(agent, "notes", "concept", "First.")
	markPrivate(ana, "notes")
	testkit.Contains(t, agent.Call("ctx_write_page", testkit.Args{"slug": "notes", "type": "concept", "body": "Second."}), "no push sends it")
	agent.Call("ctx_write_page", testkit.Args{"slug": "notes", "type": "concept", "body": "Third.", "replace": true})

	ana.Write("restored", "concept", "First.\n")
	ana.Write("restored", "concept", "Second.\n")
	markPrivate(ana, "restored")
	for line := range strings.Lines(ana.Ctx("restore", "restored")) {
		if strings.HasSuffix(line, "kept on this machine\n") {
			ana.Ctx("restore", "restored", "--from", line[:8])
		}
	}
	testkit.Contains(t, ana.ReadFile(conceptFile("restored")), "First.")
	testkit.Contains(t, ana.Ctx("status"), "Pages never pushed: 0", "Pages private or draft: 4")
}

func TestMarkedSharedPageStaysOnTheServerAsItWas(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	markPrivate(ben, "plan")
	testkit.Contains(t, ben.Write("plan", "concept", planBody+"\n## Doubts\n\nUnfinished.\n"), "The server keeps its copy")
	pushEdit(ana, "Ten", "Twenty")
	testkit.Contains(t, ben.Ctx("push", "--yes"), "[MERGED]", "Nothing to push", "The server keeps its copy")

	ben.Replace(conceptFile("plan"), "Twenty", "Five")
	pushEdit(ana, "Twenty", "Thirty")
	ben.Write("other", "concept", "Other.\n")
	testkit.Contains(t, ben.Ctx("push"), "Pushed 1 page(s)")
	ben.Ctx("resolve", "plan", "--theirs")
	ben.Ctx("mv", "plan", "doubts")
	testkit.Lacks(t, ben.Ctx("status"), "not yet pushed")
	testkit.Contains(t, ben.Ctx("push", "--yes", "plan"), "Nothing to push", "The server keeps its copy")
	testkit.Contains(t, serverPage(team, "plan"), "Thirty")
	testkit.Lacks(t, everythingOn(ben, team.Remote), "Unfinished")
}

func TestPageMarkedDuringALostRaceIsNotSent(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	before := tipOf(team)
	ana.Write("first", "concept", "First.\n")
	ana.Ctx("push")
	winner := tipOf(team)
	team.Git("update-ref", "refs/ctx/main", before)
	ben.Write("notes", "concept", "Unfinished thoughts.\n")
	ben.Write("ready", "concept", "Ready.\n")
	ben.WriteFile("../marked", privateNotes)
	hook := team.Remote + "/hooks/pre-receive"
	ben.WriteFile(hook, "#!/bin/sh\nrm \"$0\"\ncp '"+ben.Path("../marked")+"' '"+ben.Path(conceptFile("notes"))+"'\n"+
		"env -u GIT_QUARANTINE_PATH git update-ref refs/ctx/main "+winner+"\n")
	testkit.Equal(t, os.Chmod(hook, 0o755), nil)
	testkit.Contains(t, ben.Ctx("push"), "Pushed 1 page(s)", "Left out, private or draft")
	testkit.Lacks(t, everythingOn(ben, team.Remote), "Unfinished")
}
