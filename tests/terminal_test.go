package tests

import (
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

// withTwoEdits is a person whose next push edits the pages alpha and beta.
func withTwoEdits(t *testing.T) (*testkit.Team, *testkit.Member) {
	team := testkit.NewTeam(t)
	ana := team.Join("ana", "--no-hooks")
	for _, slug := range []string{"alpha", "beta"} {
		ana.Write(slug, "concept", "## Notes\n\nold "+slug+"\n")
	}
	ana.Ctx("push")
	for _, slug := range []string{"alpha", "beta"} {
		ana.Replace(conceptFile(slug), "old", "new")
	}
	return team, ana
}

func TestPushAsksOnATerminal(t *testing.T) {
	t.Parallel()
	team, ana := withTwoEdits(t)
	before := tipOf(team)
	ask := func() *testkit.Terminal {
		return ana.Terminal("push").Expect("[EDIT]  wiki/concepts/alpha.md  (~ Notes)").Expect("Push 2 page(s)?")
	}

	testkit.Contains(t, ask().Send("n").Exits(1), "Nothing was sent")
	testkit.Contains(t, ask().Send(testkit.Enter).Exits(1), "Nothing was sent")
	ask().Send(testkit.CtrlC).Exits(130)
	ask().Send("d").Expect("old alpha").Expect("new alpha").Expect("Push 2 page(s)?").Send("n").Exits(1)
	testkit.Equal(t, tipOf(team), before)

	term := ask().Send("l").Expect("Mark the pages to leave out").Send(" " + testkit.Enter)
	testkit.Contains(t, term.Expect("Push 1 page(s)?").Choose("Yes, push", 1).Exits(0), "Pushed 1 page(s)")
	testkit.Contains(t, team.Git("show", "refs/ctx/main:wiki/concepts/alpha.md"), "old alpha")
	testkit.Contains(t, team.Git("show", "refs/ctx/main:wiki/concepts/beta.md"), "new beta")

	// What is sent is what was previewed.
	term = ana.Terminal("push").Expect("Push 1 page(s)?")
	ana.Replace(".contexo/wiki/concepts/alpha.md", "new", "newer")
	term.Send("y").Exits(0)
	testkit.Contains(t, team.Git("show", "refs/ctx/main:wiki/concepts/alpha.md"), "new alpha")
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/alpha.md"), "newer alpha")
}

func TestPushAsksOnADumbTerminal(t *testing.T) {
	t.Parallel()
	_, ana := withTwoEdits(t)
	dumb := ana.WithEnv("TERM=dumb")
	testkit.Contains(t, dumb.Terminal("push").Expect("Yes, push").Send("\x04").Exits(1), "Nothing was sent")
	term := dumb.Terminal("push").Expect("Yes, push").Send("2\n")
	testkit.Contains(t, term.Exits(0), "Pushed 2 page(s)")
}

// A command stalls only by waiting for an answer, so none may ask.
func TestNoCommandQueriesTheTerminal(t *testing.T) {
	t.Parallel()
	_, ana := withTwoEdits(t)
	version := ana.Terminal("version")
	version.Exits(0)
	testkit.Lacks(t, version.Raw(), "\x1b")

	push := ana.Terminal("push").Expect("Push 2 page(s)?").Send("l").Expect("Mark the pages").Send(testkit.Enter)
	push.Expect("Push 2 page(s)?").Send("y").Exits(0)
	testkit.Lacks(t, push.Raw(), "\x1b]10;?", "\x1b]11;?", "\x1b[6n", "\x1b[c")
}

func TestColourAndPagerFollowGit(t *testing.T) {
	t.Parallel()
	_, ana := withTwoEdits(t)
	raw := func(m *testkit.Member, args ...string) string {
		term := m.Terminal(args...)
		term.Exits(0)
		return term.Raw()
	}
	testkit.Contains(t, raw(ana, "push", "--dry-run"), "\x1b[33m  [EDIT]")
	testkit.Lacks(t, raw(ana.WithEnv("NO_COLOR=1"), "push", "--dry-run"), "\x1b")
	ana.Git("config", "color.ui", "never")
	testkit.Lacks(t, raw(ana, "push", "--dry-run"), "\x1b")

	ana.Git("config", "color.ui", "always")
	ana.Git("config", "core.pager", `sed "s/^/paged $TERM: /"`)
	testkit.Lacks(t, ana.Ctx("push", "--dry-run")+ana.Ctx("log"), "\x1b", "paged")
	testkit.Contains(t, raw(ana, "log"), "paged xterm-256color: ")
	testkit.Contains(t, raw(ana.WithEnv("GIT_PAGER=no-such-pager"), "log"), "ctx push")

	term := ana.WithEnv("GIT_PROGRESS_DELAY=0").Terminal("push", "--yes")
	testkit.Contains(t, term.Exits(0), "Fetching...")
}

func TestInitAsksOnATerminal(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	const question = "Where should pages go?"
	testkit.Contains(t, team.Clone("ana").Terminal("init").Expect(question).Send("l").Exits(0), "Nobody else can see them")
	testkit.Contains(t, team.Clone("ben").Terminal("init").Expect(question).Send("o").Exits(0), "Pages will go to "+team.Remote)

	cleo := team.Clone("cleo")
	notes := cleo.Path("../notes.git")
	cleo.Git("init", "-q", "--bare", notes)
	term := cleo.Terminal("init").Expect(question).Send("a").Expect("Its URL or path").Send(notes + testkit.Enter)
	testkit.Contains(t, term.Exits(0), "Pages will go to "+notes)

	dan := team.Clone("dan")
	dan.WriteFile(".contexo.toml", cleo.ReadFile(".contexo.toml"))
	dan.Terminal("init").Expect("[y] Yes").Send("n").Exits(4)
	testkit.Equal(t, dan.Exists(".contexo"), false)
	testkit.Contains(t, dan.Terminal("init").Expect("[y] Yes").Send("y").Exits(0), "Pages will go to "+notes)
}

func TestResolveAsksOnATerminal(t *testing.T) {
	t.Parallel()
	team, ana := withTwoEdits(t)
	ben := team.Join("ben", "--no-hooks")
	for _, slug := range []string{"alpha", "beta"} {
		ben.Write(slug, "concept", "## Notes\n\nben's "+slug+"\n\n## Extra\n\nfrom ben\n")
	}
	ben.Ctx("push", "--yes")
	testkit.Contains(t, ana.Fails(3, "pull"), "In conflict", "wiki/concepts/alpha.md")
	testkit.Contains(t, ana.Fails(3, "push", "--yes"), "Left out, in conflict")
	testkit.Contains(t, ana.Fails(4, "resolve"), "Shared knowledge data", "ben's alpha", "--mine")
	ana.Fails(1, "resolve", "gamma", "--mine")

	term := ana.Terminal("resolve").Expect("on the server by ben").Expect("ben's alpha").Expect("Keep mine").Send("m")
	term.Expect("Resolved wiki/concepts/alpha.md").Expect("Keep mine").Send("s").Exits(3)
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/alpha.md"), "new alpha", "from ben")

	// The first round of editing leaves the markers in.
	editor := ana.WithEnv(`GIT_EDITOR=f() { if grep -q both "$1"; then sed -i.bak '/^[<=>|]\{7\}/d' "$1"; else echo both >> "$1"; fi; }; f`)
	term = editor.Terminal("resolve", "beta").Expect("Edit the merged page").Send("e")
	term.Expect("still has conflict markers").Expect("Edit it again?").Send("y").Exits(0)
	ana.Ctx("push", "--yes")
	beta := team.Git("show", "refs/ctx/main:wiki/concepts/beta.md")
	testkit.Contains(t, beta, "new beta", "ben's beta", "from ben", "both")
	testkit.Lacks(t, beta, strings.Repeat("<", 7))
}
