package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gitctx/tests/testkit"
)

func TestNoPathGivesARetractedConclusion(t *testing.T) {
	t.Parallel()
	rewrite := func(ben *testkit.Member) {
		ben.Write("trials", "concept", "A trial is a month.\n", "--summary", "Trials last a month")
	}
	for name, c := range map[string]struct {
		retract func(ana, ben *testkit.Member)
		sign    string
	}{
		"rewritten": {func(_, ben *testkit.Member) { rewrite(ben) }, "newer on the server"},
		"superseded": {func(_, ben *testkit.Member) {
			ben.Write("plans", "concept", "A trial is a month.\n", "--summary", "Trials last a month", "--supersedes", "trials")
		}, "superseded on the server"},
		"deleted": {func(_, ben *testkit.Member) { ben.Ctx("rm", "trials") }, "deleted on the server"},
		"in conflict": {func(ana, ben *testkit.Member) {
			rewrite(ben)
			ben.Ctx("push", "--yes")
			ana.Replace(conceptFile("trials"), "A trial is", "Each trial is")
			ana.Fails(3, "pull")
		}, "in conflict with the server"},
	} {
		t.Run(name, func(t *testing.T) {
			_, ana, ben := sharingPlan(t)
			ben.Write("trials", "concept", "A trial is a fortnight.\n\n## Rejected alternatives\n\n- Longer than a fortnight.\n",
				"--summary", "Trials last a fortnight", "--code", "README.md", "--tag", "billing")
			ben.Ctx("push")
			ana.Ctx("pull")
			agent := ana.Agent()
			testkit.Contains(t, agent.Read("ctx://index")+recalledFor(t, ana, "before", "README.md"), "fortnight")
			c.retract(ana, ben)
			ben.Ctx("push", "--yes")
			ana.Ctx("status")

			for path, text := range everyList(t, ana, agent) {
				if strings.Contains(text, "fortnight") || !strings.Contains(text, c.sign) {
					t.Errorf("%s gives:\n%s", path, text)
				}
			}
			for _, text := range []string{
				ana.Ctx("show", "trials"), agent.Read("ctx://wiki/trials"), agent.Call("ctx_read", testkit.Args{"slug": "trials", "section": "Rejected alternatives"}),
			} {
				testkit.Contains(t, text, "<DRIFT_NOTICE>", "ben")
			}
			for _, text := range []string{
				ana.Ctx("ls", "--json"), ana.Ctx("search", "trial", "--json"), ana.Ctx("why", "README.md", "--json"),
				agent.Read("ctx://search?q=trial"),
			} {
				testkit.Contains(t, text, `"drift"`)
			}
			testkit.Equal(t, testkit.JSON[struct{ Drifted bool }](ana, "show", "trials").Drifted, true)
			if ana.Try("pull").Code == 3 {
				ana.Ctx("resolve", "trials", "--theirs")
			}
			testkit.Lacks(t, agent.Read("ctx://index")+ana.Ctx("ls"), "the server")
		})
	}
}

func TestHooksSeeHandEditsInALargeStore(t *testing.T) {
	t.Parallel()
	for _, count := range []int{600, 1500} {
		t.Run(fmt.Sprint(count), func(t *testing.T) {
			t.Parallel()
			ana := testkit.NewTeam(t).Join("ana")
			for i := range count {
				saveConcept(ana, fmt.Sprint("filler-", i), "---\nauthor: ana\n---\nFiller.\n")
			}
			saveConcept(ana, "latest", "Nothing yet.\n")
			ana.Ctx("push")
			// Hooks take their short cut only once the files are too old to change unnoticed.
			testkit.Eventually(t, "a hook to note what it saw", func() bool {
				time.Sleep(300 * time.Millisecond)
				recalledFor(t, ana, "idle", "README.md")
				return ana.Exists(".git/contexo/ctx/cache/files-glance")
			})
			ana.Replace(conceptFile("filler-0"), "\n---\n", "\ncode: [.mcp.json]\nreasoning_summary: An early page\n---\n")
			testkit.Contains(t, recalledFor(t, ana, "s0", ".mcp.json"), "An early page")
			ana.Replace(conceptFile("latest"), "\n---\n", "\ncode: [README.md]\nreasoning_summary: Edited in place\n---\n")
			testkit.Contains(t, recalledFor(t, ana, "s1", "README.md"), "Edited in place")
			testkit.Contains(t, ana.Run("git", "push", "origin", "main:topic").Output(), "git ctx push")
			saveConcept(ana, "new", "---\ncode: [README.md]\n---\nWritten just now.\n")
			ana.Remove(conceptFile("latest"))
			recall := recalledFor(t, ana, "s2", "README.md")
			testkit.Contains(t, recall, "Written just now")
			testkit.Lacks(t, recall, "Edited in place")
		})
	}
}
