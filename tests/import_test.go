package tests

import (
	"os"
	"strings"
	"testing"

	"gitctx/plumbing/ops/importer"
	"gitctx/plumbing/text/secrets/secretstest"
	"gitctx/tests/testkit"
)

func writeDecisions(m *testkit.Member) {
	m.WriteFile("docs/adr/0001-use-mysql.md", "# 1. Use MySQL\n\nDate: 2019-03-04\n\n## Status\n\n"+
		"Superseded by [2. Use Postgres](0002-use-postgres.md)\n\n## Decision\n\nWe will keep all orders in one MySQL server.\n")
	m.WriteFile("docs/adr/0002-use-postgres.md", "# Use Postgres\n\n* Status: accepted\n\n## Context\n\nReports lock the orders table. "+
		"See [the first try](./0001-use-mysql.md#decision), ![plan](img/plan.png) and `[code](0001-use-mysql.md)`.\n\n"+
		"## Considered Options\n\n* Postgres\n* Replicas\n\n## Decision Outcome\n\nChosen option: Postgres, because readers do not block writers.\n")
	m.WriteFile("docs/adr/README.md", "# Decisions\n\nEach decision of the shop has a file here: [latest](/docs/adr/0002-use-postgres.md).\n")
	m.WriteFile("docs/adr/img/plan.png", "PNG")
}

func TestImportDecisionRecords(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := team.Join("ana")
	writeDecisions(ana)
	ana.Git("add", "docs")
	ana.Git("commit", "-m", "Record decisions", "--author", "Old Hand <old@example.com>", "--date", "2020-05-06T07:08:09Z")
	ana.Git("push", "origin", "HEAD")

	testkit.Contains(t, ana.Ctx("import", "docs/adr", "--dry-run"), "Would import 3 page(s)")
	testkit.Equal(t, ana.Exists(".contexo/wiki/concepts/adr-readme.md"), false)
	testkit.Contains(t, ana.Ctx("import", "docs/adr"), "Imported 3 page(s)", "[SKIPPED] img/plan.png: not Markdown")
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/analyses/0002-use-postgres.md"),
		"author: Old Hand\n", "created: 2020-05-06T07:08:09Z", "  - adr\n  - accepted\n", "supersedes:\n  - 0001-use-mysql\n",
		"Use Postgres (accepted) — Chosen option: Postgres, because readers do not block writers.",
		"(../concepts/0001-use-mysql.md#decision)", "(../../../docs/adr/img/plan.png)", "`[code](0001-use-mysql.md)`")
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/0001-use-mysql.md"), "created: 2019-03-04T00:00:00Z", "(superseded)")
	testkit.Lacks(t, ana.Ctx("lint"), "error:")
	ana.Ctx("push")

	// A checkout with other line ends, from another folder, is the same import.
	ben := team.Join("ben")
	ben.WriteFile("docs/adr/README.md", strings.ReplaceAll(ben.ReadFile("docs/adr/README.md"), "\n", "\r\n"))
	testkit.Contains(t, ben.In("docs").Ctx("import", "."), "0 new, 0 updated; 3 unchanged")
	testkit.Contains(t, ben.Ctx("push"), "Nothing to push")
}

func TestImportFollowsALinkByNumber(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	ana.WriteFile("docs/adr-075-events.md", "See [[ADR-076]], [it](adr-076) and [either](adr-077).\n")
	for _, name := range []string{"adr-076-queue", "adr-077-one", "adr-077-other"} {
		ana.WriteFile("docs/"+name+".md", "About "+name+".\n")
	}
	ana.Ctx("import", "docs")
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/adr-075-events.md"), "[[adr-076-queue]], [it](adr-076-queue.md) and [either](adr-077)")
}

func TestImportAgainKeepsEdits(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	writeDecisions(ana)
	ana.Write("0001-use-mysql", "concept", "A page that was here first.")
	ana.Ctx("import", "docs/adr", "--type", "concept")
	ana.Ctx("push")
	const edited, untouched = ".contexo/wiki/concepts/0002-use-postgres.md", ".contexo/wiki/concepts/adr-0001-use-mysql.md"
	ana.Replace(edited, "Reports lock", "Monthly reports lock")
	ana.Replace("docs/adr/0002-use-postgres.md", "Replicas", "Read replicas")
	ana.Replace("docs/adr/0001-use-mysql.md", "all orders", "all invoices")
	ana.Ctx("mv", "adr-readme", "decisions")

	testkit.Contains(t, ana.Ctx("import", "docs/adr"), "0 new, 1 updated; 1 unchanged", "the page was edited too")
	testkit.Contains(t, ana.ReadFile(edited), "Monthly reports lock")
	testkit.Contains(t, ana.ReadFile(untouched), "all invoices")
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/0001-use-mysql.md"), "A page that was here first.")

	if err := os.Rename(ana.Path("docs/adr/README.md"), ana.Path("docs/adr/about.md")); err != nil {
		t.Fatal(err)
	}
	testkit.Contains(t, ana.Ctx("import", "docs/adr"), "0 new, 0 updated; 2 unchanged")
}

func TestImportVaultAccountsForEveryFile(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	credential := secretstest.Credentials(1)[0]
	for name, text := range map[string]string{
		"Café Crème.md": "---\ntype: recipe\ncreated: \"{{date}}\"\naliases: [Coffee]\nrating: 5\ntags: Drinks\nrelated: [\"[[b/Note]]\"]\n---\n" +
			"See [[a/Note#Part|the first]], [[設計]] and [[Not Yet]].\n",
		"a/Note.md": "First, with [[coffee]].\n", "b/Note.md": "Second.\n", "entities/Redis.md": "The cache.\n", "設計.md": "設計の話。\n",
		"aux.md": "A reserved name.\n", "empty.md": "\n", "broken.md": "---\ntags: [a\n---\nText\n", "huge.md": strings.Repeat("x", 1<<20+1),
		"keys.md": credential.Text + "\n", ".obsidian/app.json": "{}",
	} {
		ana.WriteFile("../vault/"+name, text)
	}

	got := map[string]string{}
	for _, f := range testkit.JSON[[]importer.File](ana, "import", "../vault") {
		got[f.File] = f.Path + f.Reason
		testkit.Lacks(t, f.Reason, credential.Secret)
	}
	want := map[string]string{
		"Café Crème.md": "wiki/concepts/cafe-creme.md", "a/Note.md": "wiki/concepts/note.md", "b/Note.md": "wiki/concepts/b-note.md",
		"entities/Redis.md": "wiki/entities/redis.md", "設計.md": "wiki/concepts/設計.md", "aux.md": "wiki/concepts/vault-aux.md",
		"empty.md": "empty", "broken.md": "line 2: the frontmatter is not valid YAML", "huge.md": "1 MiB", "keys.md": "credential", ".obsidian/": "hidden",
	}
	testkit.Equal(t, len(got), len(want))
	for name, account := range want {
		testkit.Contains(t, got[name], account)
	}
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/cafe-creme.md"), "original_type: recipe", `original_created: "{{date}}"`,
		"rating: 5", "  - drinks\n", "related:\n  - b-note\n", "[[note#Part|the first]]", "[[設計]]", "[[not-yet]]", "imported_from: vault/Café Crème.md")
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/note.md"), "[[cafe-creme]]")
	testkit.Contains(t, ana.Fails(1, "import", "nowhere"), `"nowhere" is not a folder`)
}
