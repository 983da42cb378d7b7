package tests

import (
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

// editor holds a page's text as it was opened, and never reloads it.
type editor struct {
	m          *testkit.Member
	slug, text string
}

func openInEditor(m *testkit.Member, slug string) *editor {
	return &editor{m, slug, m.ReadFile(conceptFile(slug))}
}

func (e *editor) save(old, replacement string) {
	saveConcept(e.m, e.slug, e.text)
	e.m.Replace(conceptFile(e.slug), old, replacement)
	e.text = e.m.ReadFile(conceptFile(e.slug))
}

// editWithPlainGit changes the page "plan" on the server, and leaves its `updated` alone.
func editWithPlainGit(team *testkit.Team, old, replacement string) {
	cy := team.Clone("cy")
	cy.Git("fetch", "-q", "origin", "refs/ctx/main")
	cy.Git("checkout", "-q", "--detach", "FETCH_HEAD")
	cy.Replace("wiki/concepts/plan.md", old, replacement)
	cy.Commit("Amend")
	cy.Git("push", "-q", "origin", "HEAD:refs/ctx/main")
}

func TestLateSaveKeepsWhatItNeverSaw(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(team *testkit.Team, ana, ben *testkit.Member){
		"a pull": func(_ *testkit.Team, ana, ben *testkit.Member) {
			pushEdit(ben, "Ten", "Twenty")
			ana.Ctx("pull")
		},
		"two pulls and a cleaning": func(_ *testkit.Team, ana, ben *testkit.Member) {
			ana.Replace(".contexo/config.toml", "activity = true", "activity = false")
			pushEdit(ben, "Ten", "Fifteen")
			ana.Ctx("pull")
			pushEdit(ben, "Fifteen", "Twenty")
			ana.Ctx("pull")
			ana.Git("clean", "-qffdx")
		},
		"an edit with plain git": func(team *testkit.Team, ana, _ *testkit.Member) {
			editWithPlainGit(team, "Ten", "Twenty")
			ana.Ctx("pull")
		},
		"an agent's write": func(_ *testkit.Team, ana, _ *testkit.Member) {
			ana.Agent().Call("ctx_edit_page", replaceInPlan("Limit", "Twenty a minute."))
		},
	} {
		t.Run(name, func(t *testing.T) {
			team, ana, ben := sharingPlan(t)
			open := openInEditor(ana, "plan")
			change(team, ana, ben)
			open.save("Nobody yet", "Ana")
			testkit.Contains(t, ana.Try("push", "--yes").Output(), "saved from a copy", "Pushed 1 page(s)")
			testkit.Contains(t, serverPage(team, "plan"), "Twenty a minute.", "Ana.")

			// The editor has still not reloaded.
			open.save("- first", "- first\n- second")
			ana.Ctx("push", "--yes")
			testkit.Contains(t, serverPage(team, "plan"), "Twenty a minute.", "Ana.", "- second")
		})
	}
}

func TestEditorThatNeverReloadsDoesNotFightItsOwnPushes(t *testing.T) {
	t.Parallel()
	for _, slug := range []string{"plan", "no-frontmatter"} {
		t.Run(slug, func(t *testing.T) {
			team, ana, ben := sharingPlan(t)
			saveConcept(ana, "no-frontmatter", planBody)
			open := openInEditor(ana, slug)
			// The last one goes back to the first text.
			for _, edit := range [][2]string{{"Ten", "Twenty"}, {"Twenty", "Thirty"}, {"Thirty", "Ten"}} {
				open.save(edit[0], edit[1])
				ana.Ctx("push", "--yes")
				testkit.Contains(t, serverPage(team, slug), edit[1]+" a minute.")
			}
			ben.Ctx("pull")
			ben.Replace(conceptFile(slug), "Nobody yet", "Ben")
			ben.Ctx("push", "--yes")
			ana.Ctx("pull")
			open.save("Ten", "Forty")
			ana.Ctx("push", "--yes")
			testkit.Contains(t, serverPage(team, slug), "Forty a minute.", "Ben.", "author: ana")
		})
	}
}

func TestLateSaveInTheSameLinesIsAConflict(t *testing.T) {
	t.Parallel()
	for side, wins := range map[string]string{"--mine": "Five", "--theirs": "Twenty"} {
		t.Run(side, func(t *testing.T) {
			team, ana, ben := sharingPlan(t)
			open := openInEditor(ana, "plan")
			ben.Replace(conceptFile("plan"), "Nobody yet", "Ben")
			pushEdit(ben, "Ten", "Twenty")
			ana.Ctx("pull")
			open.save("Ten", "Five")
			open.save("- first", "- first\n- second")
			for range 2 {
				ana.Fails(3, "push", "--yes")
				testkit.Contains(t, serverPage(team, "plan"), "Twenty")
			}
			ana.Ctx("resolve", "plan", side)
			ana.Ctx("push", "--yes")
			testkit.Contains(t, serverPage(team, "plan"), wins+" a minute.", "Ben.", "- second")
		})
	}
}

func TestLateSaveDoesNotBringBackWhatTheTeamRemoved(t *testing.T) {
	t.Parallel()
	for _, removal := range [][]string{{"rm", "plan"}, {"mv", "plan", "roadmap"}} {
		t.Run(removal[0], func(t *testing.T) {
			team, ana, ben := sharingPlan(t)
			open := openInEditor(ana, "plan")
			ben.Ctx(removal...)
			ben.Ctx("push", "--yes")
			ana.Ctx("pull")
			open.save("Nobody yet", "Ana")
			pushed := ana.Try("push", "--yes")
			testkit.Lacks(t, team.Git("ls-tree", "-r", "refs/ctx/main"), "plan.md")
			testkit.Contains(t, pageFiles(ana), "Ana.")
			testkit.Contains(t, pushed.Output(), "deleted or renamed")
		})
	}
}

func TestGoingBackOnPurposeIsNoLateSave(t *testing.T) {
	t.Parallel()
	for name, goBack := range map[string]func(ana *testkit.Member, first string){
		"restore": func(ana *testkit.Member, first string) { ana.Ctx("restore", "plan", "--from", first) },
		"by hand": func(ana *testkit.Member, _ string) { ana.Replace(conceptFile("plan"), "Twenty", "Ten") },
		"show an old version into write": func(ana *testkit.Member, first string) {
			ana.Write("plan", "concept", ana.Ctx("show", "plan@"+first))
		},
	} {
		t.Run(name, func(t *testing.T) {
			team, ana, ben := sharingPlan(t)
			first := tipOf(team)
			pushEdit(ben, "Ten", "Twenty")
			ana.Ctx("pull")
			goBack(ana, first)
			pushEdit(ana, "Nobody yet", "Ana")
			testkit.Contains(t, serverPage(team, "plan"), "Ten a minute.", "Ana.")
		})
	}
}

func TestLateSaveDoesNotUnmarkAPrivatePage(t *testing.T) {
	team, ana, _ := sharingPlan(t)
	open := openInEditor(ana, "plan")
	ana.Write("plan", "concept", "---\nprivate: true\n---\n"+strings.Replace(planBody, "Ten", "Confidential", 1))
	open.save("Nobody yet", "Ana")
	ana.Ctx("push", "--yes")
	testkit.Lacks(t, everythingOn(ana, team.Remote), "Confidential")
	testkit.Contains(t, ana.ReadFile(conceptFile("plan")), "private: true", "Confidential", "Ana.")
}

func TestLateSaveIsMergedBeforeAnyOtherChange(t *testing.T) {
	t.Parallel()
	for name, next := range map[string]func(*testkit.Member){
		"mv":           func(ana *testkit.Member) { ana.Ctx("mv", "plan", "roadmap") },
		"section edit": func(ana *testkit.Member) { ana.Agent().Call("ctx_edit_page", replaceInPlan("Risks", "None.")) },
		"show into write": func(ana *testkit.Member) {
			ana.Write("plan", "concept", strings.Replace(ana.Ctx("show", "plan"), "first", "only", 1))
		},
		"raw show into write": func(ana *testkit.Member) {
			ana.Write("plan", "concept", strings.Replace(ana.Ctx("show", "plan", "--raw"), "first", "only", 1))
		},
		"an agent's rewrite": func(ana *testkit.Member) {
			agent := ana.Agent()
			agent.Call("ctx_write_page", writePlan(strings.Replace(agent.Call("ctx_read", readPlan), "first", "only", 1)))
		},
		"edit": func(ana *testkit.Member) { ana.WithEnv("GIT_EDITOR=echo more >>").Ctx("edit", "plan") },
	} {
		t.Run(name, func(t *testing.T) {
			_, ana, ben := sharingPlan(t)
			open := openInEditor(ana, "plan")
			pushEdit(ben, "Ten", "Twenty")
			ana.Ctx("pull")
			open.save("Nobody yet", "Ana")
			next(ana)
			ana.Ctx("push", "--yes")
			ben.Ctx("pull")
			testkit.Contains(t, pageFiles(ben), "Twenty a minute.", "Ana.")
		})
	}
}

func TestLateSaveDoesNotUndoAResolution(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	open := openInEditor(ana, "plan")
	open.save("Ten", "Five")
	ben.Replace(conceptFile("plan"), "Nobody yet", "Ben")
	pushEdit(ben, "Ten", "Twenty")
	ana.Fails(3, "pull")
	ana.Ctx("resolve", "plan", "--theirs")
	open.save("- first", "- first\n- second")
	ana.Ctx("push", "--yes")
	testkit.Contains(t, serverPage(team, "plan"), "Twenty a minute.", "Ben.", "- second")
}

func TestLateSaveInConflictClaimsOnlyWhatItChanged(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	open := openInEditor(ana, "plan")
	pushEdit(ben, "Ten", "Twenty")
	pushEdit(ben, "Nobody yet", "Ben")
	ana.Ctx("pull")
	open.save("Ten", "Five")
	pushEdit(ben, "Ben.", "Cy.")
	ana.Fails(3, "push", "--yes")
	ana.Ctx("resolve", "plan", "--mine")
	ana.Ctx("push", "--yes")
	testkit.Contains(t, serverPage(team, "plan"), "Five a minute", "Cy.")
}
