package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"gitctx/plumbing/ops/lint"
	wb "gitctx/tests/workbench"
)

func TestEachCheckFindsItsFault(t *testing.T) {
	ana := wb.NewTeam(t).Join("ana")
	sound := func(keys, text string) string {
		return "---\nreasoning_summary: Short\n" + keys + "---\n## Why\n\n" + text + "\n"
	}
	findings := func() (lines []string, err error) {
		found := wb.Must(lint.Run(t.Context(), ana.Library))
		for _, f := range found {
			lines = append(lines, fmt.Sprintf("%s:%d:%s", strings.TrimPrefix(f.Path, "wiki/concepts/"), f.Line, f.Check))
		}
		return lines, lint.Err(found)
	}
	save := func(slug, text string) { ana.WriteFile(".contexo/wiki/concepts/"+slug+".md", text) }
	save("bare", "Only text.\n")
	save("linked", sound("related: [BARE]\nsources: [https://example.com/talk]\nsupersedes: [removed]\n", "[[Bare]], [page](BARE.md), [code](trial.go), `[[none]]`"))
	lines, err := findings()
	wb.Same(t, lines, "[bare.md:0:no-summary bare.md:0:no-reasoning]")
	wb.Check(err)

	save("bare", sound("", "Now it says why."))
	save("broken", "---\ncreated: soon\n---\nText.\n")
	save("dead", sound("related: [nobody]\n", "See [[none]]."))
	save("hen", sound("supersedes: [egg]\n", "The hen came first."))
	save("egg", sound("supersedes: [hen]\n", "An egg, long before."))
	save("lost", sound("code: [removed.go]\n", "About some file."))
	lines, err = findings()
	wb.Same(t, lines, "[broken.md:2:unreadable dead.md:0:dead-link dead.md:7:dead-link egg.md:0:supersedes-cycle hen.md:0:supersedes-cycle lost.md:0:stale-anchor]")
	wb.Refused(t, err, "errors")
}
