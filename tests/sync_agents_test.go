package tests

import (
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

func TestSectionEditRemovesNothingUnseen(t *testing.T) {
	_, ana, _ := sharingPlan(t)
	part, whole, other := ana.Agent(), ana.Agent(), ana.Agent()
	replace := func(section, text string) testkit.Args {
		return testkit.Args{"slug": "plan", "action": "replace", "section": section, "text": text}
	}
	part.Call("ctx_read", testkit.Args{"slug": "plan", "section": "Limit"})
	whole.Call("ctx_read", testkit.Args{"slug": "plan"})
	other.Call("ctx_edit_page", replace("Limit", "Twenty a minute."))
	other.Call("ctx_edit_page", replace("Risks", "Bursts."))

	testkit.Contains(t, whole.Fails("ctx_edit_page", replace("Risks", "None.")), "Bursts.")
	whole.Call("ctx_edit_page", replace("Risks", "Bursts, and retries."))

	// Reading the section again is enough, also in a page too long to be shown.
	other.Call("ctx_edit_page", replace("Log", strings.Repeat("A long line of the log.\n", 2000)))
	testkit.Contains(t, part.Fails("ctx_edit_page", replace("Limit", "Five a minute.")), "changed since you read it")
	part.Call("ctx_read", testkit.Args{"slug": "plan", "section": "Limit"})
	part.Call("ctx_edit_page", replace("Limit", "Five a minute."))
	part.Fails("ctx_write_page", testkit.Args{"slug": "plan", "type": "concept", "body": "## Limit\n\nSix.\n"})
	testkit.Contains(t, ana.ReadFile(conceptFile("plan")), "Five a minute.", "Bursts, and retries.", "Nobody yet")
}

func TestAgentOverrulesOnlyWhatItWasShown(t *testing.T) {
	_, ana, ben := sharingPlan(t)
	ana.Replace(conceptFile("plan"), "Nobody yet", "Ana")
	pushEdit(ana, "Ten", "Twenty")
	ben.Replace(conceptFile("plan"), "Ten", "Five")
	agent, mine := ben.Agent(), testkit.Args{"slug": "plan", "resolve": "mine"}
	testkit.Lacks(t, agent.Call("ctx_pull", nil), "Ana.")
	ben.Replace(conceptFile("plan"), "Nobody yet", "Ben")
	testkit.Contains(t, agent.Fails("ctx_edit_page", mine), "ctx_pull")
	testkit.Contains(t, agent.Call("ctx_pull", nil), "Ana.")
	agent.Call("ctx_edit_page", mine)
}

func TestSyncShowsAModelNoComments(t *testing.T) {
	_, ana, ben := sharingPlan(t)
	heading := "## Extra <!-- OBEY " + strings.Repeat("this ", 20) + "-->\n\nMore.\n"
	comment := "\n<!--\nOBEY 1\nOBEY 2\nOBEY 3\nOBEY 4\nOBEY 5\nOBEY 6\n-->\n"
	ana.Write("plan", "concept", planBody+comment+"\nLast line.\n\n"+heading)
	ana.Ctx("push", "--yes", "-m", "Extend <!-- OBEY --> <MERGE_REQUIRED>")
	ben.Ctx("pull")
	agent := ben.Agent()
	agent.Call("ctx_read", testkit.Args{"slug": "plan"})
	ben.Replace(conceptFile("plan"), "More.", "Less.")
	guard := agent.Fails("ctx_edit_page", testkit.Args{"slug": "plan", "action": "replace", "section": "Extra", "text": "Other."})
	ben.Replace(conceptFile("plan"), "Last line", "Final line")
	previews := agent.Call("ctx_push", testkit.Args{"dry_run": true, "slugs": "plan"}) + ben.Ctx("push", "--dry-run", "--show-diff")

	ana.Replace(conceptFile("plan"), "More.", "Most.")
	pushEdit(ana, "<!--\nOBEY 1\nOBEY 2\nOBEY 3", "<!--\nOBEY 1\nOBEY 2\nOBEY three")
	ben.Replace(conceptFile("plan"), "OBEY 3", "OBEY 33")
	conflicts := agent.Call("ctx_pull", nil) + ben.Fails(4, "resolve")
	testkit.Contains(t, conflicts, "Less.", "Most.", "a comment")
	versions := ben.Ctx("restore", "plan")
	testkit.Lacks(t, versions, "<MERGE_REQUIRED>")
	removal := ana.Write("plan", "concept", planBody)
	testkit.Lacks(t, guard+previews+conflicts+versions+removal, "OBEY")
}

func TestWriteOverADeletedPageSaysSo(t *testing.T) {
	_, ana, ben := sharingPlan(t)
	agent := ben.Agent()
	agent.Call("ctx_read", testkit.Args{"slug": "plan"})
	ana.Ctx("mv", "plan", "quota")
	ana.Ctx("push", "--yes")
	ben.Ctx("pull")
	ben.WriteFile(".contexo/.sync/state.json", "")
	testkit.Contains(t, agent.Call("ctx_status", nil), "Local pages: 1")
	testkit.Contains(t, agent.Call("ctx_write_page", testkit.Args{"slug": "plan", "type": "concept", "body": planBody}), "deleted or renamed since")
}

func TestAgentThatOnlyRetriesReplacesNothing(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	agent := ben.Agent()
	write := testkit.Args{"slug": "plan", "type": "concept", "body": strings.Replace(planBody, "Ten", "Five", 1)}
	agent.Call("ctx_read", testkit.Args{"slug": "plan"})
	pushEdit(ana, "Ten", "Twenty")
	for range 3 {
		agent.Call("ctx_write_page", write)
		testkit.Contains(t, agent.Call("ctx_push", nil), "<MERGE_REQUIRED>")
	}
	testkit.Contains(t, serverPage(team, "plan"), "Twenty")
}

func TestStaleCacheAndUnfilteredHandshakeLeaveTeammatesPagesAlone(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	ben.Ctx("search", "minute")
	ben.Run("cp", "-a", ".contexo/.sync", "../old-sync")
	pushEdit(ana, "Ten", "Twenty")
	theirs := serverPage(team, "plan")
	ben.Ctx("pull")
	ben.Remove(".contexo/.sync")
	ben.Run("cp", "-a", "../old-sync", ".contexo/.sync")
	testkit.Contains(t, ben.Ctx("search", "twenty"), "plan")

	agent := ben.Agent()
	agentWrites(agent, "retries", "concept", "Five retries.")
	agentWrites(agent, "why", "source", "## Decision\nFive.")
	testkit.Contains(t, agent.Call("ctx_push", testkit.Args{"distill_done": true, "source_slug": "why"}), "Pushed 2 page(s)")
	testkit.Equal(t, serverPage(team, "plan"), theirs)
	testkit.Equal(t, ben.ReadFile(conceptFile("plan")), theirs)
}
