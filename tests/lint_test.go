package tests

import (
	"fmt"
	"strings"
	"testing"

	"gitctx/plumbing/ops/lint"
	"gitctx/tests/testkit"
)

func TestLint(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	testkit.Contains(t, ana.Ctx("lint"), "No problems found.")
	ana.WriteFile("pay.go", "package pay\n")
	ana.Commit("Add payments")
	ana.Write("anchored", "entity", "The payments package.", "--code", "pay.go", "--summary", "Takes payments.")
	var prose strings.Builder
	for i := range 100 {
		fmt.Fprintf(&prose, "Step %d follows rule %d. ", i, i*7)
	}
	save := func(path, header, body string) {
		ana.WriteFile(".contexo/"+path+".md", "---\nreasoning_summary: A summary.\n"+header+"---\n"+body)
	}
	save("wiki/concepts/good", "related: anchored\n", "[[Anchored]] [a](../entities/anchored.md) [code](../../../pay.go) `[[sample]]`\n## Agent Reasoning\n")
	save("wiki/entities/copy-a", "", prose.String())
	save("wiki/entities/copy-b", "", prose.String()+"One more remark.")
	ana.WriteFile(".contexo/wiki/concepts/bare.md", "Just a note.\n")

	var got []string
	for _, f := range testkit.JSON[[]lint.Finding](ana, "lint") {
		got = append(got, f.Path+" "+string(f.Check))
	}
	testkit.Equal(t, strings.Join(got, "\n"),
		"wiki/concepts/bare.md no-summary\nwiki/concepts/bare.md no-reasoning\nwiki/entities/copy-b.md near-duplicate")

	ana.Remove("pay.go")
	save("wiki/entities/links", "related: gone\n", "Text.\n[[missing]] and [more](nothing.md)\n")
	save("wiki/entities/broken", "created: soon\n", "")
	save("wiki/entities/bad name", "", "")
	testkit.Contains(t, ana.Fails(1, "lint"),
		`wiki/entities/anchored.md: error: "pay.go" is gone`, "bad name.md: error:", "broken.md:3: error: created is not a date",
		`links.md: error: related names "gone"`, `links.md:6: error: "[[missing]]" is no page`, `links.md:6: error: the link to "nothing.md"`,
		`good.md:5: error: the link to "../../../pay.go"`, "7 error(s), 3 warning(s)")
}
