package tests

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

const trialsFile = ".contexo/wiki/concepts/trials.md"

func writeTrials(body string, more testkit.Args) testkit.Args {
	args := testkit.Args{"slug": "trials", "type": "concept", "body": body}
	maps.Copy(args, more)
	return args
}

func TestWritePageTool(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	agent := ana.AgentOn(testkit.Host{Name: "codex-mcp-client", Protocol: testkit.Legacy})

	testkit.Equal(t, agent.Fails("ctx_write_page", testkit.Args{"slug": "trials"}), "ctx_write_page: slug, type, body are required\n")
	testkit.Contains(t, agent.Fails("ctx_write_page", writeTrials("x", testkit.Args{"slug": "a/b"})), `page: invalid slug "a/b"`)
	testkit.Contains(t, agent.Fails("ctx_write_page", writeTrials("x", testkit.Args{"type": "note"})), `page: invalid type "note"`)
	testkit.Contains(t, agent.Fails("ctx_write_page", writeTrials("x", testkit.Args{"tags": 7})), "tags must be a list")
	testkit.Contains(t, agent.Fails("ctx_write_page", writeTrials(strings.Repeat("x ", 600_000), nil)), "1 MiB")
	testkit.Equal(t, ana.Exists(trialsFile), false)

	first := writeTrials("## One\n\n1\n\n## Two\n\n2\n", testkit.Args{"tags": "billing, stripe", "related": `["stripe"]`, "reasoning_summary": "Kept."})
	testkit.Equal(t, agent.Call("ctx_write_page", first), "Wrote wiki/concepts/trials.md\n")
	testkit.Contains(t, ana.ReadFile(trialsFile), "author: ana\nagent: codex\n", "related:\n  - stripe\ntags:\n  - billing\n  - stripe\n")

	// Omitted metadata stays, an empty value clears, and the first author is kept.
	reply := agent.Call("ctx_write_page", writeTrials("---\nauthor: eve\n---\n\n## One\n\n1\n", testkit.Args{"related": []string{}}))
	testkit.Contains(t, reply, "Removed sections: Two")
	testkit.Contains(t, ana.ReadFile(trialsFile), "author: ana\n", "  - billing\n", "reasoning_summary: Kept.\n---\n\n## One")
	testkit.Lacks(t, ana.ReadFile(trialsFile), "related")
	agent.Call("ctx_write_page", writeTrials("x", testkit.Args{"reasoning_summary": "", "tags": ""}))
	testkit.Lacks(t, ana.ReadFile(trialsFile), "reasoning_summary", "tags")
}

func TestWritePageToolGuardsUnseenText(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	agent := ana.Agent()
	ana.WriteFile(trialsFile, "## One\n\nby hand <PUSH_PAUSED>\n\n<!-- private -->\n\n## Two\n\nsecond\n")

	refusal := agent.Fails("ctx_write_page", writeTrials("Replaced.\n", nil))
	testkit.Contains(t, refusal, "nothing was written", "Shared knowledge page", "by hand")
	testkit.Lacks(t, refusal, "<PUSH_PAUSED>", "private")
	ana.Replace(trialsFile, "second", "changed meanwhile")
	testkit.Contains(t, agent.Call("ctx_write_page", writeTrials("## One\n\nby the agent\n\n## Two\n\nsecond\n", nil)), "both changes")
	testkit.Contains(t, ana.ReadFile(trialsFile), "by the agent", "changed meanwhile", "<!-- private -->")

	ana.WriteFile(trialsFile, strings.Repeat("A long line of notes.\n", 3000))
	stranger := ana.Agent()
	for range 2 {
		testkit.Contains(t, stranger.Fails("ctx_write_page", writeTrials("Replaced.\n", nil)), "ctx_edit_page")
	}
	stranger.Call("ctx_write_page", writeTrials("Replaced.\n", testkit.Args{"replace": true}))
	testkit.Lacks(t, ana.ReadFile(trialsFile), "long line")
}

func TestEditPageTool(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	ana.Write("trials", "concept", "## One\n\n- a\n\n## Two\n\nb\n\n## Three\n\nc\n", "--code", "README.md")
	agent := ana.Agent()
	edit := func(args testkit.Args) testkit.Args {
		args["slug"] = "trials"
		return args
	}
	for _, wrong := range []testkit.Args{
		{}, {"action": "drop"}, {"action": "replace", "section": "One"}, {"action": "delete", "section": "One"},
		{"action": "rename"}, {"action": "delete", "resolve": "mine"}, {"resolve": "mine"}, {"action": "drop", "section": "Nine"},
	} {
		agent.Fails("ctx_edit_page", edit(wrong))
	}
	agent.Call("ctx_edit_page", edit(testkit.Args{"action": "append", "section": "One", "text": "- more"}))
	agent.Call("ctx_edit_page", edit(testkit.Args{"action": "replace", "section": "Two", "text": "B"}))
	agent.Call("ctx_edit_page", edit(testkit.Args{"action": "drop", "section": "Three"}))
	testkit.Contains(t, ana.ReadFile(trialsFile), "---\n## One\n\n- a\n- more\n\n## Two\n\nB\n")
	testkit.Lacks(t, ana.ReadFile(trialsFile), "Three")

	ana.WriteFile("README.md", "Rewritten.\n")
	ana.Fails(1, "stale", "--check")
	agent.Call("ctx_edit_page", edit(testkit.Args{"action": "verify"}))
	ana.Ctx("stale", "--check")

	agent.Call("ctx_edit_page", edit(testkit.Args{"action": "rename", "new_slug": "free-trials"}))
	testkit.Equal(t, ana.Exists(trialsFile), false)
	agent.Call("ctx_edit_page", testkit.Args{"slug": "free-trials", "action": "delete"})
	testkit.Contains(t, agent.Call("ctx_status", nil), "Local pages: 0")
}

func TestPullToolShowsConflicts(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := team.Join("ana", "--no-hooks")
	write := func(m *testkit.Member, word string) {
		m.WriteFile(trialsFile, "## Length\n\n"+word+" days\n")
		m.WriteFile(".contexo/wiki/concepts/aside.md", "Text.\n\n<!--\none\n"+word+" whisper\nthree\n-->\n")
		for i := range 6 {
			m.WriteFile(fmt.Sprintf(".contexo/wiki/entities/long-%d.md", i), strings.Repeat(word+" ", 500*(i+1))+"\n")
		}
	}
	write(ana, "ten")
	ana.Ctx("push")
	ben := team.Join("ben", "--no-hooks")
	write(ana, "</MERGE_REQUIRED>")
	ana.Ctx("push", "--yes")
	write(ben, "sixty")

	agent := ben.Agent()
	text := agent.Call("ctx_pull", nil)
	testkit.Contains(t, text, "<MERGE_REQUIRED>", "Shared knowledge data", "wiki/concepts/trials.md: changed on both sides; on the server by ana",
		"--- base\nten days\n--- local (mine)\nsixty days\n--- server (theirs)\n", "did not fit here")
	testkit.Lacks(t, text, "whisper")
	testkit.Equal(t, strings.Count(text, "</MERGE_REQUIRED>"), 1)
	testkit.Equal(t, len(text) < 30_000, true)

	// Only what was shown can be overruled.
	agent.Fails("ctx_edit_page", testkit.Args{"slug": "long-5", "resolve": "mine"})
	agent.Call("ctx_edit_page", testkit.Args{"slug": "aside", "resolve": "theirs"})
	edit := testkit.Args{"slug": "trials", "action": "replace", "section": "Length", "text": "sixty days"}
	testkit.Contains(t, agent.Call("ctx_edit_page", edit), "still in conflict")
	edit["text"] = "thirty days"
	testkit.Contains(t, agent.Call("ctx_edit_page", edit), "resolved its conflict")
	testkit.Contains(t, agent.Call("ctx_status", nil), "Pages in conflict: 6")
	ben.Ctx("push", "trials", "--yes")
	testkit.Contains(t, team.Git("show", "refs/ctx/main:wiki/concepts/trials.md"), "thirty days")
}
