package tests

import (
	"regexp"
	"strings"
	"testing"

	"gitctx/plumbing/text/secrets/secretstest"
	"gitctx/tests/testkit"
)

func TestHandWrittenFormsEqualTheCleanPage(t *testing.T) {
	t.Parallel()
	const body = "## Flow\n\nThe zebra token is refreshed.\n"
	const clean = "---\ncreated: 2026-07-28T00:00:00Z\ntags:\n  - auth\n  - web\nreasoning_summary: \"Auth: token flow\"\n---\n" + body
	tags := func(form string) string { return strings.Replace(clean, "\n  - auth\n  - web", " "+form, 1) }
	forms := map[string]string{
		"clean":      clean,
		"crlf":       strings.ReplaceAll(clean, "\n", "\r\n"),
		"bom":        "\ufeff" + clean,
		"commas":     tags("auth, web"),
		"hashes":     tags("#auth #web"),
		"upper-case": tags("[Auth, WEB, auth]"),
		"plain-date": strings.Replace(clean, "T00:00:00Z", "", 1),
		"colon":      strings.ReplaceAll(clean, `"`, ""),
		"wrong-name": strings.Replace(clean, "created", "slug: other\ntype: entity\ncreated", 1),
	}
	team := testkit.NewTeam(t)
	ana := team.Join("ana", "--no-hooks")
	for slug, text := range forms {
		saveConcept(ana, slug, text)
	}
	ana.WriteFile(".contexo/wiki/entities/bare.md", body)

	type listed struct{ Slug, Summary string }
	testkit.Equal(t, len(testkit.JSON[[]listed](ana, "search", "zebra", "--limit", "20")), len(forms)+1)
	for _, p := range testkit.JSON[[]listed](ana, "ls", "--type", "concept") {
		testkit.Equal(t, p.Summary, "Auth: token flow")
	}
	testkit.Contains(t, ana.Ctx("push", "--tag", "AUTH"), "Pushed 9 page(s)")
	ana.Ctx("push")

	ownLines := regexp.MustCompile(`(?m)^(slug|updated): .*\n`)
	sent := func(path string) string {
		return ownLines.ReplaceAllString(team.Git("show", "refs/ctx/main:"+path), "")
	}
	want := sent("wiki/concepts/clean.md")
	testkit.Contains(t, want, "schema: ctx.page.v1\ntype: concept\nauthor: ana\n", "tags:\n  - auth\n  - web\n", "---\n"+body)
	for slug := range forms {
		testkit.Equal(t, sent("wiki/concepts/"+slug+".md"), want)
	}
	testkit.Contains(t, sent("wiki/entities/bare.md"), "type: entity\nauthor: ana\n", "---\n"+body)
	testkit.Equal(t, ana.Git("-C", ".contexo", "status", "--porcelain"), "")

	// An editor that only changes the line ends has changed nothing.
	path := ".contexo/wiki/concepts/clean.md"
	ana.WriteFile(path, "\ufeff"+strings.ReplaceAll(ana.ReadFile(path), "\n", "\r\n"))
	testkit.Equal(t, ana.Ctx("push"), "Nothing to push\n")
}

func TestBadWritesNameTheCauseAndLoseNothing(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	ana.Write("notes", "concept", "Keep me.\n")
	before := ana.ReadFile(".contexo/wiki/concepts/notes.md")
	typed := ana.WithInput("text\n")
	for _, slug := range []string{"../up", "a b", ".hidden", "nul", strings.Repeat("x", 201)} {
		testkit.Contains(t, typed.Fails(2, "write", slug, "--type", "concept"), `page: invalid slug "`+slug+`"`)
	}
	testkit.Contains(t, typed.Fails(2, "write", "notes", "--type", "note"), `page: invalid type "note"`)
	testkit.Contains(t, typed.Try("write", "Notes", "--type", "concept").Stderr, "case")
	testkit.Contains(t, ana.Fails(2, "write", "notes", "--type", "concept"), "the body is empty")
	testkit.Contains(t, ana.WithInput("caf\xe9\n").Fails(1, "write", "notes", "--type", "concept"), "not UTF-8")
	testkit.Contains(t, ana.WithInput(strings.Repeat("word ", 300_000)).Fails(1, "write", "notes", "--type", "concept"), "1 MiB")
	testkit.Equal(t, ana.ReadFile(".contexo/wiki/concepts/notes.md"), before)
}

func TestUnusableFilesAreNamedAndStopNothing(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	files := map[string]string{
		"broken.md":   "---\nauthor: ana\ntags: [unclosed\n  : {\n---\nMy notes.\n",
		"huge.md":     strings.Repeat("word ", 300_000),
		"bad name.md": "My notes.\n",
	}
	for name, text := range files {
		ana.WriteFile(".contexo/wiki/concepts/"+name, text)
	}
	ana.Write("good", "concept", "Fine.\n")
	status, push := ana.Ctx("status"), ana.Ctx("push")
	testkit.Contains(t, push, "Pushed 1 page(s)")
	for _, report := range []string{status, push, ana.Try("lint").Output()} {
		testkit.Contains(t, report, "broken.md", "huge.md", "1 MiB", "bad name.md", "invalid slug")
		if !regexp.MustCompile(`broken\.md(:|: line )\d`).MatchString(report) {
			t.Errorf("no line for broken.md in:\n%s", report)
		}
	}
	ana.Fails(1, "push", "broken")
	for name, text := range files {
		testkit.Equal(t, ana.ReadFile(".contexo/wiki/concepts/"+name), text)
	}
}

func TestEditSavesMergesOrKeepsTheText(t *testing.T) {
	t.Parallel()
	const path = ".contexo/wiki/concepts/notes.md"
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	with := func(script string) *testkit.Member { return ana.WithEnv("GIT_EDITOR=f() { " + script + "; }; f") }
	keptText := func(output string) string {
		_, draft, _ := strings.Cut(output, "Your text is kept in ")
		return ana.ReadFile(strings.TrimSpace(draft))
	}

	testkit.Contains(t, with("true").Fails(1, "edit", "notes"), `no page "notes"`)
	with(`printf '## One\n\nfirst\n\n## Two\n\nsecond\n' > "$1"`).Ctx("edit", "notes", "--type", "concept")
	testkit.Contains(t, ana.ReadFile(path), "author: ana", "## Two")
	testkit.Equal(t, with("true").Ctx("edit", "notes"), "No changes\n")
	testkit.Contains(t, with(`: > "$1"`).Ctx("edit", "notes"), "nothing was changed")

	// Something else changes the page while the editor has it open.
	testkit.Contains(t, with(`sed -i.bak s/first/mine/ "$1"; sed -i.bak s/second/theirs/ `+path).Ctx("edit", "notes"), "both changes")
	testkit.Contains(t, ana.ReadFile(path), "mine", "theirs")
	testkit.Contains(t, keptText(with(`sed -i.bak s/mine/typed/ "$1"; sed -i.bak s/mine/other/ `+path).Fails(3, "edit", "notes")), "typed")
	testkit.Contains(t, ana.ReadFile(path), "other")

	testkit.Contains(t, keptText(with(`echo unsaved >> "$1"; false`).Fails(1, "edit", "notes")), "unsaved")
	testkit.Lacks(t, ana.ReadFile(path), "unsaved")
}

func TestRestoreBringsBackAReplacedDraft(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	ana.Write("notes", "concept", "A day's notes.\n")
	ana.Write("notes", "concept", "Oops.\n")
	versions := testkit.JSON[[]struct{ Rev string }](ana, "restore", "notes")
	ana.Ctx("restore", "notes", "--from", versions[0].Rev[:8])
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/notes.md"), "A day's notes.")
}

func TestOnlyAPersonAtATerminalAllowsAFinding(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	credential := secretstest.Credentials(1)[0]
	ana.WriteFile(".contexo/wiki/concepts/keys.md", credential.Text+"\n")
	refusal := ana.Fails(1, "push")
	testkit.Lacks(t, refusal, credential.Secret)
	fingerprint := regexp.MustCompile(`\(fingerprint (\w+)\)`).FindStringSubmatch(refusal)[1]
	testkit.Contains(t, ana.Fails(4, "push", "--yes", "--allow-secret", fingerprint), "only a person at a terminal")
	testkit.Contains(t, ana.Terminal("push", "--allow-secret", fingerprint).Exits(0), "Pushed 1 page(s)")
}

func TestSummaryKeepsAFirstWordThatLooksLikeAYAMLAnchor(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := joinUnwired(team, "ana")
	saveConcept(ana, "word", "---\nreasoning_summary: &mut T is not *mut T\n---\nText.\n")
	saveConcept(ana, "anchor", "---\nreasoning_summary: &s Said once\ntitles: [*s]\n---\nText.\n")
	ana.Ctx("push")
	testkit.Contains(t, serverPage(team, "word"), `reasoning_summary: "&mut T is not *mut T"`)
	testkit.Contains(t, serverPage(team, "anchor"), "reasoning_summary: Said once\n", "titles: [Said once]\n")
}
