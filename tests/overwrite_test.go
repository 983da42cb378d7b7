package tests

import (
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

var readPlan = testkit.Args{"slug": "plan"}

func writePlan(body string) testkit.Args {
	return testkit.Args{"slug": "plan", "type": "concept", "body": body}
}

// planWith is the first body of the page "plan", with pairs of old and new text.
func planWith(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(planBody) }

func replaceInPlan(section, text string) testkit.Args {
	return testkit.Args{"slug": "plan", "action": "replace", "section": section, "text": text}
}

func TestOnlyTheConnectionThatWasShownAConflictResolvesIt(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	pushEdit(ben, "Ten", "Twenty")
	ana.Replace(conceptFile("plan"), "Ten", "Five")
	shown, other := ana.Agent(), ana.Agent()
	testkit.Contains(t, shown.Call("ctx_pull", nil), "<MERGE_REQUIRED>", "Twenty")
	other.Call("ctx_read", readPlan)
	for name, write := range map[string]func(){
		"a rewrite": func() {
			other.Call("ctx_read", readPlan)
			other.Call("ctx_write_page", writePlan(planWith("Ten", "Six")))
		},
		"a section edit": func() {
			other.Call("ctx_read", readPlan)
			other.Call("ctx_edit_page", replaceInPlan("Limit", "Seven a minute."))
		},
		"replace": func() {
			other.Call("ctx_write_page", testkit.Args{"slug": "plan", "type": "concept", "body": planWith("Ten", "Eight"), "replace": true})
		},
		"resolve":          func() { other.Fails("ctx_edit_page", testkit.Args{"slug": "plan", "resolve": "mine"}) },
		"the command line": func() { ana.Write("plan", "concept", planWith("Ten", "Nine")) },
		"an editor":        func() { ana.Replace(conceptFile("plan"), " a minute", " or so a minute") },
		"other parts": func() {
			shown.Call("ctx_edit_page", testkit.Args{"slug": "plan", "action": "append", "section": "Notes", "text": "- more"})
		},
		"metadata": func() { shown.Call("ctx_edit_page", testkit.Args{"slug": "plan", "tags": "limits"}) },
	} {
		t.Log(name)
		write()
		ana.Fails(3, "push", "--yes")
		testkit.Contains(t, serverPage(team, "plan"), "Twenty a minute.")
	}
	shown.Call("ctx_pull", nil)
	shown.Call("ctx_read", readPlan)
	shown.Call("ctx_edit_page", replaceInPlan("Limit", "Fifteen a minute."))
	shown.Call("ctx_push", nil)
	testkit.Contains(t, serverPage(team, "plan"), "Fifteen a minute.")
}

func TestTwoWritersOnOneConnectionLoseNoEdit(t *testing.T) {
	t.Parallel()
	limit, owner := writePlan(planWith("Ten", "Twenty")), writePlan(planWith("Nobody yet", "Ana"))
	note := func(text string) testkit.Args { return writePlan(planBody + "- " + text + "\n") }
	ana := joinUnwired(testkit.NewTeam(t), "ana")
	for name, c := range map[string]struct {
		first, second testkit.Args
		refused       bool
		want          []string
	}{
		"different sections":         {limit, owner, false, []string{"Twenty", "Ana."}},
		"bullets at one place":       {note("second"), note("third"), false, []string{"- second", "- third"}},
		"a section, then the page":   {replaceInPlan("Limit", "Twenty a minute."), owner, false, []string{"Twenty", "Ana."}},
		"the page, then a section":   {limit, replaceInPlan("Owner", "Ana."), false, []string{"Twenty", "Ana."}},
		"a new section":              {replaceInPlan("Risks", "Bursts."), owner, false, []string{"Bursts.", "Ana."}},
		"one list, by section":       {replaceInPlan("Notes", "- first\n- second"), replaceInPlan("Notes", "- first\n- third"), false, []string{"- second", "- third"}},
		"the same lines":             {limit, writePlan(planWith("Ten", "Five")), true, []string{"Twenty"}},
		"the same lines, by section": {replaceInPlan("Limit", "Twenty a minute."), replaceInPlan("Limit", "Five a minute."), true, []string{"Twenty"}},
	} {
		t.Run(name, func(t *testing.T) {
			ana := ana.For(t)
			ana.Write("plan", "concept", planBody)
			agent := ana.Agent()
			write := func(args testkit.Args) (string, bool) {
				if args["action"] != nil {
					return agent.Try("ctx_edit_page", args)
				}
				return agent.Try("ctx_write_page", args)
			}
			agent.Call("ctx_read", readPlan)
			agent.Call("ctx_read", readPlan)
			write(c.first)
			_, refused := write(c.second)
			testkit.Contains(t, ana.ReadFile(conceptFile("plan")), c.want...)
			testkit.Equal(t, refused, c.refused)
			if refused {
				_, refused = write(c.second) // the refusal showed the other's text
				testkit.Equal(t, refused, false)
			}
		})
	}
}

func TestLoneAgentIsNotTakenForTwo(t *testing.T) {
	t.Parallel()
	ana := joinUnwired(testkit.NewTeam(t), "ana")
	twenty, noted := planWith("Ten", "Twenty"), planBody+"- second\n"
	for name, steps := range map[string][]string{
		"undoes its change":                    {"read", twenty, planBody},
		"undoes it and changes another":        {"read", twenty, planWith("Nobody yet", "Ana")},
		"reads twice and goes on":              {"read", "read", twenty, planWith("Ten", "Twenty", "Nobody yet", "Ana")},
		"reads twice and undoes":               {"read", "read", noted, planBody},
		"reads again and corrects itself":      {"read", twenty, "read", planWith("Ten", "Thirty"), "read", planWith("Ten", "Forty")},
		"reads again and drops its own line":   {"read", noted, "read", planWith("Nobody yet", "Ana")},
		"reads again and corrects itself more": {"read", twenty, "read", planWith("Ten", "Thirty"), planWith("Ten", "Forty")},
	} {
		t.Run(name, func(t *testing.T) {
			ana := ana.For(t)
			ana.Write("plan", "concept", planBody)
			agent := ana.Agent()
			for _, step := range steps {
				if step == "read" {
					agent.Call("ctx_read", readPlan)
					continue
				}
				agent.Call("ctx_write_page", writePlan(step))
				_, body, _ := strings.Cut(ana.ReadFile(conceptFile("plan")), "\n---\n")
				testkit.Equal(t, body, step)
			}
		})
	}
}

func TestShowIntoWriteNeverShortensAPage(t *testing.T) {
	_, ana, _ := sharingPlan(t)
	ana.Write("plan", "concept", planBody+"\n<!-- an aside -->\n", "--tag", "limits", "--summary", "Ten a minute")
	ana.Write("long", "concept", "## Log\n\n"+strings.Repeat("A long line of the log.\n", 2000)+"\n## End\n\nLast line.\n")
	pages := pageFiles(ana)
	for _, show := range [][]string{{"plan"}, {"plan", "--raw"}, {"long", "--raw"}} {
		ana.Write(show[0], "concept", ana.Ctx(append([]string{"show"}, show...)...))
		testkit.Equal(t, pageFiles(ana), pages)
	}
	agent := ana.Agent()
	for _, show := range [][]string{
		{"long"}, {"long", "--offset", "40000"}, {"long", "--section", "Log"}, {"plan", "--section", "Owner"}, {"plan", "--offset", "30"},
	} {
		t.Log(show)
		part := ana.Ctx(append([]string{"show"}, show...)...)
		testkit.Contains(t, ana.WithInput(part).Fails(1, "write", show[0], "--type", "concept"), "only a part")
		agent.Fails("ctx_write_page", testkit.Args{"slug": show[0], "type": "concept", "body": part, "replace": true})
		testkit.Equal(t, pageFiles(ana), pages)
	}
}

func TestOldOutputOfShowIsMerged(t *testing.T) {
	t.Parallel()
	for name, show := range map[string][]string{"framed": {"show", "plan"}, "raw": {"show", "plan", "--raw"}} {
		t.Run(name, func(t *testing.T) {
			_, ana, ben := sharingPlan(t)
			copied := ana.Ctx(show...)
			pushEdit(ben, "Ten", "Twenty")
			ana.Ctx("pull")
			assertOldCopyIsMerged(t, ana, copied)
		})
	}
}

// assertOldCopyIsMerged takes a copy of the plan from before its limit became twenty.
func assertOldCopyIsMerged(t *testing.T, m *testkit.Member, copied string) {
	t.Helper()
	m.WithInput(strings.Replace(copied, "Ten", "Five", 1)).Fails(3, "write", "plan", "--type", "concept")
	m.Write("plan", "concept", strings.Replace(copied, "Nobody yet", "Ana", 1))
	testkit.Contains(t, m.ReadFile(conceptFile("plan")), "Twenty a minute.", "Ana.")
}

func TestOldOutputOfShowKeepsAHandEdit(t *testing.T) {
	_, ana, _ := sharingPlan(t)
	copied := ana.Ctx("show", "plan")
	ana.Replace(conceptFile("plan"), "Ten", "Twenty")
	assertOldCopyIsMerged(t, ana, copied)
}

func TestCopyOfAPrivatePageStaysPrivate(t *testing.T) {
	t.Parallel()
	afterRead := func(removal ...string) func(*testkit.Member) {
		return func(ana *testkit.Member) {
			agent := ana.Agent()
			agent.Call("ctx_read", testkit.Args{"slug": "mine"})
			ana.Ctx(removal...)
			agentWrites(agent, "mine", "concept", "Unfinished thoughts.\n\nAnd more.\n")
		}
	}
	for name, copyIt := range map[string]func(*testkit.Member){
		"an agent's write after mv": afterRead("mv", "mine", "renamed"),
		"an agent's write after rm": afterRead("rm", "mine"),
		"show into write":           func(ana *testkit.Member) { ana.Write("copy", "concept", ana.Ctx("show", "mine")) },
	} {
		t.Run(name, func(t *testing.T) {
			team, ana, _ := sharingPlan(t)
			saveConcept(ana, "mine", privateNotes)
			copyIt(ana)
			ana.Ctx("push", "--yes")
			testkit.Lacks(t, everythingOn(ana, team.Remote), "Unfinished")
		})
	}
}

func TestFrontmatterInABodyBecomesThePagesKeys(t *testing.T) {
	_, ana, _ := sharingPlan(t)
	const body = "\uFEFF---\r\nslug: other\r\ntags: a, b\r\nreasoning_summary: From the body\r\nowner: billing\r\ncode: [README.md]\r\n---\r\nText.\r\n"
	ana.Write("by-command", "concept", body, "--tag", "given")
	agentWrites(ana.Agent(), "by-tool", "concept", body, "given")
	for _, slug := range []string{"by-command", "by-tool"} {
		text := ana.ReadFile(conceptFile(slug))
		testkit.Contains(t, text, "slug: "+slug, "tags:\n  - given\nreasoning_summary: From the body", "owner: billing", "\n---\nText.\n")
		testkit.Equal(t, strings.Count(text, "---"), 2)
	}
	testkit.Equal(t, strings.Count(ana.Ctx("why", "README.md"), "fresh"), 2)

	const ruled = "---\n\nA rule above, and one below.\n\n---\n\nText.\n"
	ana.Write("ruled", "concept", ruled)
	testkit.Contains(t, ana.Ctx("show", "ruled"), "A rule above", "Text.")
}

func TestOnlyARewritePinsAPageAnew(t *testing.T) {
	_, ana, _ := sharingPlan(t)
	agent := ana.Agent()
	set := func(args testkit.Args) {
		args["slug"] = "plan"
		agent.Call("ctx_edit_page", args)
	}
	set(testkit.Args{"code": "README.md", "tags": "limits, api", "related": []string{"other"}, "reasoning_summary": "Ten a minute"})
	set(testkit.Args{"related": []string{}})
	text := ana.ReadFile(conceptFile("plan"))
	testkit.Contains(t, text, "  - limits\n  - api\n", "reasoning_summary: Ten a minute", "README.md", "\n---\n"+planBody)
	testkit.Lacks(t, text, "related")
	agent.Fails("ctx_edit_page", testkit.Args{"slug": "plan", "code": "missing.go"})
	agent.Fails("ctx_edit_page", testkit.Args{"slug": "missing", "tags": "a"})

	ana.WriteFile("README.md", "Twenty.\n")
	set(testkit.Args{"tags": "limits"})
	ana.Write("plan", "concept", planBody, "--tag", "api")
	ana.Write("plan", "concept", ana.Ctx("show", "plan", "--raw"))
	testkit.Contains(t, ana.Fails(1, "stale", "--check"), "plan")
	ana.Write("plan", "concept", planWith("Ten", "Twenty"))
	ana.Ctx("stale", "--check")

	ana.WriteFile("README.md", "Thirty.\n")
	ana.Fails(1, "stale", "--check")
	agent.Call("ctx_write_page", writePlan(strings.Replace(agent.Call("ctx_read", readPlan), "Twenty a", "Thirty a", 1)))
	ana.Ctx("stale", "--check")
}
