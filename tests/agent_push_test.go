package tests

import (
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

func TestAgentPushesOnlyWhatItWroteOrSelected(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	saveConcept(ben, "notes", "Unfinished, on [[plan]].\n")
	saveConcept(ben, "tagged", "---\ntags: billing\n---\nTagged.\n")
	agentWrites(ben.Agent(), "elsewhere", "concept", "Unfinished, by another connection.")
	agent := ben.Agent()
	agentWrites(agent, "mine", "concept", "Mine, on [[plan]].")
	agentWrites(agent, "touched", "concept", "Mine at first.")
	ben.Replace(conceptFile("touched"), "at first.", "at first. Unfinished.")
	agent.Call("ctx_edit_page", testkit.Args{"slug": "plan", "action": "append", "section": "More", "text": "Appended."})
	pushEdit(ana, "Ten", "Twenty")
	ben.Ctx("pull")

	testkit.Contains(t, agent.Call("ctx_push", testkit.Args{"type": "concept"}),
		"Pushed 2 page(s)", "name them in slugs", "notes.md", "tagged.md", "elsewhere.md", "touched.md")
	testkit.Contains(t, serverPage(team, "plan"), "Twenty", "Appended.")

	agent = ben.Agent()
	agent.Call("ctx_edit_page", testkit.Args{"slug": "plan", "action": "rename", "new_slug": "quota"})
	testkit.Contains(t, agent.Call("ctx_push", nil), "Pushed 3 page(s)", "notes.md")
	testkit.Contains(t, serverPage(team, "mine"), "[[quota]]")
	ben.Replace(conceptFile("quota"), "Appended.", "Unfinished.")
	testkit.Contains(t, agent.Call("ctx_push", nil), "Nothing to push", "quota.md")
	testkit.Contains(t, agent.Call("ctx_push", testkit.Args{"tag": "billing"}), "Pushed 1 page(s)", "notes.md")
	testkit.Lacks(t, everythingOn(ben, team.Remote), "Unfinished")
	testkit.Contains(t, agent.Call("ctx_push", testkit.Args{"slugs": "notes"}), "Pushed 1 page(s)")
}

func TestPausedBatchOutlivesTheConnectionAndGainsNothingElse(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := joinUnwired(team, "ana")
	captureExchange(ana, "s1", "how long?", "Thirty days.")
	agent := ana.Agent()
	agentWrites(agent, "trials", "concept", "Thirty days.", "billing")
	testkit.Contains(t, agent.Call("ctx_push", nil), "<PUSH_PAUSED", "source_body")
	agentWrites(agent, "trials", "concept", "Thirty days, rewritten.", "billing")
	agentWrites(agent, "later", "concept", "Unfinished.")
	agentWrites(agent, "stripe", "entity", "Takes payments.")
	agent.Call("ctx_write_page", testkit.Args{"slug": "vault", "type": "entity", "body": privateNotes})
	agentWrites(ana.Agent(), "payroll", "entity", "Unfinished.")
	saveConcept(ana, "notes", "Unfinished.\n")

	done := testkit.Args{"distill_done": true, "source_slug": "why", "source_body": "## Decision\nThirty.", "dry_run": true}
	testkit.Contains(t, ana.Agent().Call("ctx_push", done), "trials.md", "would write the source page")
	testkit.Equal(t, ana.Exists(".contexo/raw/sessions/why.md"), false)
	delete(done, "dry_run")
	testkit.Contains(t, ana.Agent().Call("ctx_push", done), "Pushed 3 page(s)", "payroll.md", "notes.md")
	testkit.Contains(t, serverPage(team, "trials"), "rewritten", "sources:\n  - why")
	testkit.Contains(t, team.Git("show", "refs/ctx/main:raw/sessions/why.md"), "Thirty.", "- billing", "agent: claude")
	testkit.Lacks(t, everythingOn(ana, team.Remote), "Unfinished")
	testkit.Lacks(t, ana.Ctx("capture", "status"), "1 turn")

	done["source_body"] = "Another story."
	testkit.Contains(t, ana.Agent().Fails("ctx_push", done), "have not read it", "Thirty.")
}

func TestBatchWithItsOwnSourceDoesNotPause(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := joinUnwired(team, "ana")
	captureExchange(ana, "s1", "how long?", "Thirty days.")
	agent := ana.Agent()
	agentWrites(agent, "trials", "concept", "Thirty days.")
	agentWrites(agent, "why", "source", "## Decision\nThirty.")
	testkit.Contains(t, agent.Call("ctx_push", nil), "Pushed 2 page(s)")

	ana.WriteFile(".contexo/raw/sessions/diary.md", privateNotes)
	agentWrites(agent, "plans", "concept", "Three plans.")
	testkit.Contains(t, agent.Call("ctx_push", testkit.Args{"distill_done": true, "source_slug": "diary"}), "Pushed 1 page(s)", "private or draft")
	testkit.Equal(t, strings.Contains(everythingOn(ana, team.Remote), "diary"), false)
}
