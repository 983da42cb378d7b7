package tests

import (
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

// everyList gives what each way of listing says of the page about README.md that matches "trial".
func everyList(t *testing.T, m *testkit.Member, agent *testkit.Agent) map[string]string {
	return map[string]string{
		"session start": recalledAtStart(t, m, "s1", "startup"),
		"file hook":     recalledFor(t, m, "s2", "README.md"),
		"index":         agent.Read("ctx://index"),
		"ctx_search":    agent.Call("ctx_search", testkit.Args{"query": "trial"}),
		"ctx_why":       agent.Call("ctx_why", testkit.Args{"path": "README.md"}),
		"ls":            m.Ctx("ls"),
		"search":        m.Ctx("search", "trial"),
		"why":           m.Ctx("why", "README.md"),
	}
}

// sharingTrials is two people who both have "trials", a page about README.md.
func sharingTrials(t *testing.T) (ana, ben *testkit.Member) {
	_, ana, ben = sharingPlan(t)
	ben.Write("trials", "concept", "A trial is a fortnight.\n\n## Owner\n\nNobody yet.\n", "--summary", "Trials last a fortnight", "--code", "README.md")
	ben.Ctx("push")
	ana.Ctx("pull")
	return ana, ben
}

func TestLateSaveDoesNotBringBackARetractedConclusion(t *testing.T) {
	t.Parallel()
	rewrite := func(m *testkit.Member) {
		m.Write("trials", "concept", "A trial is a month.\n\n## Owner\n\nNobody yet.\n", "--summary", "Trials last a month")
	}
	for name, c := range map[string]struct {
		change           func(ana, ben *testkit.Member)
		old, replacement string
		sign             string
		dryRunExit       int
	}{
		"a pull":           {func(_, ben *testkit.Member) { rewrite(ben) }, "Nobody yet", "Ana", "saved from an older copy", 0},
		"a write":          {func(ana, _ *testkit.Member) { rewrite(ana) }, "Nobody yet", "Ana", "saved from an older copy", 0},
		"a pull, no edit":  {func(_, ben *testkit.Member) { rewrite(ben) }, "", "", "Trials last a month", 0},
		"a write, no edit": {func(ana, _ *testkit.Member) { rewrite(ana) }, "", "", "Trials last a month", 0},
		"the same lines":   {func(_, ben *testkit.Member) { rewrite(ben) }, "A trial is", "Each trial is", "in conflict with the server", 3},
		"a deletion":       {func(_, ben *testkit.Member) { ben.Ctx("rm", "trials") }, "Nobody yet", "Ana", "deleted on the server", 3},
	} {
		t.Run(name, func(t *testing.T) {
			ana, ben := sharingTrials(t)
			agent, open := ana.Agent(), openInEditor(ana, "trials")
			testkit.Contains(t, ana.Ctx("ls"), "fortnight")
			c.change(ana, ben)
			ben.Ctx("push", "--yes")
			ana.Ctx("pull")
			open.save(c.old, c.replacement)

			for path, text := range everyList(t, ana, agent) {
				if strings.Contains(text, "fortnight") || !strings.Contains(text, c.sign) {
					t.Errorf("%s gives:\n%s", path, text)
				}
			}
			testkit.Contains(t, ana.Ctx("show", "trials"), "<DRIFT_NOTICE>", "saved from a copy")
			rehearsal := ana.Fails(c.dryRunExit, "push", "--dry-run", "--show-diff")
			testkit.Equal(t, ana.ReadFile(conceptFile("trials")), open.text)
			testkit.Equal(t, diffLines(rehearsal), diffLines(ana.Fails(c.dryRunExit, "push", "--yes", "--show-diff")))
			testkit.Lacks(t, ana.Ctx("ls"), "older copy")
		})
	}
}

// diffLines keeps the lines of a push's output that say what is sent.
func diffLines(output string) (kept string) {
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); strings.IndexAny(line, "+-~[") == 0 {
			kept += line + "\n"
		}
	}
	return kept
}

func TestLateSaveDoesNotBringBackASupersededPage(t *testing.T) {
	ana, ben := sharingTrials(t)
	open := openInEditor(ana, "plan")
	ben.Write("plan", "concept", planBody, "--summary", "There is no trial", "--supersedes", "trials")
	ben.Ctx("push", "--yes")
	ana.Ctx("pull")
	open.save("Nobody yet", "Ana")
	why := ana.Ctx("why", "README.md")
	testkit.Contains(t, why, "superseded by plan", "There is no trial")
	testkit.Lacks(t, why, "fortnight")
}

func TestPageRenamedOnTheServerIsListedWithItsNewName(t *testing.T) {
	ana, ben := sharingTrials(t)
	ben.Ctx("mv", "trials", "samples")
	ben.Ctx("rm", "plan")
	ben.Ctx("push", "--yes")
	ben.Ctx("mv", "samples", "free-use")
	ben.Replace(conceptFile("free-use"), "last a fortnight", "last a month")
	ben.Ctx("push", "--yes")
	ana.Ctx("status")
	for path, text := range everyList(t, ana, ana.Agent()) {
		if !strings.Contains(text, "renamed on the server to free-use") || !strings.Contains(text, "Trials last a month") {
			t.Errorf("%s gives:\n%s", path, text)
		}
	}
	testkit.Contains(t, ana.Ctx("ls"), "plan [deleted on the server]")
	testkit.Contains(t, ana.Ctx("show", "trials"), "ben renamed this page to free-use")
	testkit.Contains(t, ana.Ctx("ls", "--json"), `"renamed_to"`)
}
