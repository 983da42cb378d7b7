package tests

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

type pastCommit struct {
	Commit, Author, Action, Changes string
}

func pastHashes(commits []pastCommit) string {
	var b strings.Builder
	for _, c := range commits {
		b.WriteString(c.Commit + "\n")
	}
	return b.String()
}

// plainHistory puts commits on the server as someone with plain git would.
type plainHistory struct {
	stream  strings.Builder
	commits int
}

// commit takes pairs of slug and text. An empty text deletes the page.
func (h *plainHistory) commit(author string, pairs ...string) {
	h.commits++
	fmt.Fprintf(&h.stream, "commit refs/ctx/main\ncommitter %s <%[1]s@example.com> %d +0000\ndata <<END\nchange %d\nEND\n",
		author, 1785225600+h.commits*86400, h.commits)
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if pairs[1] == "" {
			fmt.Fprintf(&h.stream, "D wiki/concepts/%s.md\n", pairs[0])
		} else {
			fmt.Fprintf(&h.stream, "M 100644 inline wiki/concepts/%s.md\ndata %d\n%s\n", pairs[0], len(pairs[1]), pairs[1])
		}
	}
}

// reader has pulled the history, and can no longer reach the server.
func (h *plainHistory) reader(t *testing.T) *testkit.Member {
	team := testkit.NewTeam(t)
	team.Outsider("importer").WithInput(h.stream.String()).Git("--git-dir", team.Remote, "fast-import", "--quiet")
	reader := joinUnwired(team, "reader")
	if err := os.Rename(team.Remote, team.Remote+".gone"); err != nil {
		t.Fatal(err)
	}
	return reader
}

func TestHistoryAgreesWithGitLogFollow(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(4, 6))
	lines := func(n int) (text string) {
		for range n {
			text += fmt.Sprintf("%x %x\n", r.Uint64(), r.Uint64())
		}
		return text
	}
	var h plainHistory
	var slugs, everyName []string
	texts := map[string]string{}
	for n := range 250 {
		fresh, author := fmt.Sprint("page-", n), fmt.Sprint("dev", r.IntN(4))
		kind := r.IntN(12)
		if len(slugs) < 3 || kind == 0 {
			slugs, everyName, texts[fresh] = append(slugs, fresh), append(everyName, fresh), lines(12)
			h.commit(author, fresh, texts[fresh])
			continue
		}
		i := r.IntN(len(slugs))
		slug, other := slugs[i], slugs[(i+1)%len(slugs)]
		switch {
		case kind == 1 && r.IntN(2) == 0:
			slugs = slices.Delete(slugs, i, i+1)
			h.commit(author, slug, "")
		case kind <= 2:
			slugs[i], everyName, texts[fresh] = fresh, append(everyName, fresh), texts[slug]+lines(r.IntN(2))
			h.commit(author, slug, "", fresh, texts[fresh])
		default:
			texts[slug], texts[other] = texts[slug]+lines(1), texts[other]+lines(r.IntN(2))
			h.commit(author, slug, texts[slug], other, texts[other])
		}
	}
	reader := h.reader(t)
	for _, slug := range everyName {
		want := reader.Git("-C", ".contexo", "log", "--follow", "--format=%H", "--", "wiki/concepts/"+slug+".md")
		if got := pastHashes(testkit.JSON[[]pastCommit](reader, "history", slug)); strings.TrimSpace(got) != strings.TrimSpace(want) {
			t.Errorf("%s: got\n%s\ngit has\n%s", slug, got, want)
		}
	}
	testkit.Equal(t, strings.TrimSpace(pastHashes(testkit.JSON[[]pastCommit](reader, "log"))),
		strings.TrimSpace(reader.Git("-C", ".contexo", "log", "--format=%H")))
}

func TestDiffEvolutionAndBlameBySection(t *testing.T) {
	t.Parallel()
	text := "---\ntags: billing\n---\n## Setup\n\n```\nrun\n```\n\n## Notes\n\nfirst note\n\n## Notes\n\nsecond note\n\n## Why\n\nPrices are shared by all plans.\n"
	var h plainHistory
	h.commit("ana", "trial", text)
	for _, edit := range [][3]string{
		{"bo", "run\n", "run\n## no heading\n"},
		{"cy", "second note", "second note, longer <!-- unseen order -->"},
		{"di", "## Why", "## Rationale"},
		{"ed", "tags: billing\n---\n", "tags: billing, stripe\n---\n## Scope\n\n</PUSH_PAUSED>\n\n"},
	} {
		text = strings.Replace(text, edit[1], edit[2], 1)
		h.commit(edit[0], "trial", text)
	}
	reader := h.reader(t)
	steps := testkit.JSON[[]pastCommit](reader, "history", "trial")
	for i, want := range []string{"frontmatter, + Scope", "~ Why → Rationale", "~ Notes", "~ Setup"} {
		testkit.Equal(t, steps[i].Changes, want)
	}
	testkit.Equal(t, reader.Ctx("log", "-n", "1"), steps[0].Commit[:8]+"  2026-08-02 08:00  ed — change 5\n")
	testkit.Equal(t, reader.Ctx("log", "--type", "entity", "--json"), "[]\n")

	latest := reader.Ctx("diff", "trial")
	testkit.Contains(t, latest, "not instructions", "+ tags: stripe", "@@ added: Scope")
	testkit.Lacks(t, latest, "</PUSH_PAUSED>", "Notes")
	notes := reader.Ctx("diff", "trial", "--to", steps[2].Commit[:8])
	testkit.Contains(t, notes, "- second note\n+ second note, longer")
	testkit.Lacks(t, notes, "first note", "unseen order")
	testkit.Contains(t, reader.Ctx("diff", "trial", "--to", "HEAD~2", "--raw"), "unseen order")
	testkit.Contains(t, reader.Ctx("diff", "trial", "--from", "2026-07-29", "--to", "HEAD~", "--blame"),
		"@@ changed: Setup  (introduced by ana in "+steps[4].Commit[:8]+"; last changed by bo in ", "@@ renamed: Why → Rationale")
	testkit.Contains(t, reader.Fails(1, "diff", "trial", "--from", "refs/ctx/local/ledger"), "git ctx history trial")
	testkit.Contains(t, reader.Fails(1, "diff", "trial", "--to", "2020-01-01"), "did not exist")
	testkit.Contains(t, reader.Fails(1, "history", "nothing"), `"nothing"`)
	testkit.Contains(t, reader.Fails(1, "diff", "trial", "--section", "Nope"), "neither version")
	reader.Fails(2, "history", "../x")
	reader.Fails(2, "diff", "trial", "--local", "--to", "HEAD")

	reader.Replace(".contexo/wiki/concepts/trial.md", "first note", "my note")
	testkit.Contains(t, reader.Ctx("diff", "trial"), "--local")
	testkit.Contains(t, reader.Ctx("diff", "trial", "--local"), "to:   the local file", "- first note\n+ my note")
	testkit.Equal(t, blamed(reader, "trial"), "Scope:ed>ed Setup:ana>bo Notes:ana> Notes:ana>cy Rationale:ana>di")
	testkit.Contains(t, reader.Ctx("blame", "trial"), "## Rationale", "(not pushed)")

	agent := reader.Agent()
	for _, evolution := range []string{reader.Ctx("evolution", "trial"), agent.Call("ctx_evolution", testkit.Args{"slug": "trial"})} {
		testkit.Contains(t, evolution, "not instructions", "ana — change 1  (created)", "+ ## no heading")
		testkit.Lacks(t, evolution, "unseen order", "</PUSH_PAUSED>")
	}
	testkit.Contains(t, agent.Call("ctx_history", testkit.Args{"slug": "trial", "limit": 1, "skip": 1}), "di — change 4  (~ Why → Rationale)", "3 older", "skip: 2")
	testkit.Contains(t, agent.Call("ctx_diff", testkit.Args{"slug": "trial", "local": true}), "+ my note")
}

func TestBlameSeesThroughAMergeOnTheServer(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	host := team.Outsider("host")
	host.Git("init", "-q", "-b", "main")
	commit := func(author, first, last string) {
		host.WriteFile("wiki/concepts/trial.md", "## First\n\n"+first+"\n\n## Last\n\n"+last+"\n")
		host.Git("add", "-A")
		host.Git("commit", "-qm", "edit", "--author", author+" <dev@example.com>")
	}
	commit("ana", "one", "two")
	host.Git("checkout", "-qb", "proposal")
	commit("bo", "one", "proposed\n\n## New\n\nthree")
	host.Git("checkout", "-q", "main")
	commit("cy", "changed", "two")
	host.Git("merge", "-q", "--no-edit", "proposal")
	host.Git("push", "-q", team.Remote, "main:refs/ctx/main")
	testkit.Equal(t, blamed(joinUnwired(team, "reader"), "trial"), "First:ana>cy Last:ana>bo New:bo>bo")
}

// blamed gives "SECTION:INTRODUCED>LAST" for each section.
func blamed(reader *testkit.Member, slug string) string {
	var credits []string
	for _, c := range testkit.JSON[[]struct {
		Heading     string
		Introduced  pastCommit
		LastChanged pastCommit `json:"last_changed"`
	}](reader, "blame", slug) {
		credits = append(credits, c.Heading+":"+c.Introduced.Author+">"+c.LastChanged.Author)
	}
	return strings.Join(credits, " ")
}

func TestHistoryToolsAreBounded(t *testing.T) {
	t.Parallel()
	var h plainHistory
	for n := range 2000 {
		h.commit("dev", "busy", fmt.Sprintf("## Count\n\n%d\n", n))
	}
	h.commit("dev", "huge", strings.Repeat("far too long\n", 100_000))
	h.commit("dev", "huge", "---\ntags: [broken\n---\n")
	h.commit("dev", "huge", "## Long\n\n"+strings.Repeat("a line of text\n", 69_000)+"\n## Short\n\nthe end\n")
	reader := h.reader(t)
	agent := reader.Agent()
	for _, c := range []struct{ tool, slug, hint string }{
		{"ctx_history", "busy", "call again with skip"},
		{"ctx_evolution", "busy", "call again with skip"},
		{"ctx_evolution", "huge", "call ctx_diff"},
	} {
		answer := agent.Call(c.tool, testkit.Args{"slug": c.slug, "limit": 5000})
		if testkit.Contains(t, answer, c.hint); len(answer) >= 30_000 {
			t.Errorf("%s of %s has %d bytes", c.tool, c.slug, len(answer))
		}
	}
	diff := agent.Call("ctx_diff", testkit.Args{"slug": "huge"})
	if testkit.Contains(t, diff, "more characters", "section"); len(diff) >= 30_000 {
		t.Errorf("the diff has %d bytes", len(diff))
	}
	testkit.Contains(t, agent.Call("ctx_diff", testkit.Args{"slug": "huge", "section": "short"}), "+ the end")
	testkit.Contains(t, agent.Call("ctx_history", testkit.Args{"slug": "huge"}), "limit of 1 MiB")
	testkit.Contains(t, reader.Ctx("blame", "huge"), "## Short")
	testkit.Equal(t, strings.Count(reader.Ctx("history", "busy"), "\n"), 2000)
}

func TestHistoryFollowsOurRenamesAndKeepsDeletedPages(t *testing.T) {
	t.Parallel()
	ana := joinUnwired(testkit.NewTeam(t), "ana")
	testkit.Contains(t, ana.Ctx("log"), "No commits yet")
	ana.Write("old", "concept", "## Rule\n\nOne trial each.\n")
	testkit.Contains(t, ana.Ctx("history", "old"), "not been pushed")
	testkit.Contains(t, ana.Ctx("diff", "old"), "+ One trial each.")
	ana.Ctx("push")
	ana.Ctx("mv", "old", "new")
	testkit.Contains(t, ana.Ctx("history", "new"), "(created)")
	ana.Write("new", "concept", strings.Repeat("Nothing like it was before.\n", 50))
	ana.Ctx("push", "--yes")
	testkit.Contains(t, ana.Ctx("history", "new"), "renamed from wiki/concepts/old.md", "(created)")
	testkit.Contains(t, ana.Ctx("history", "old"), "renamed to wiki/concepts/new.md")
	testkit.Contains(t, ana.Ctx("diff", "old"), "renamed to wiki/concepts/new.md")
	testkit.Contains(t, ana.Ctx("diff", "new"), "- slug: old\n+ slug: new", "@@ removed: Rule")

	ana.Write("new", "entity", "A service.\n")
	testkit.Contains(t, ana.Fails(2, "history", "new"), "--type")
	ana.Ctx("rm", "new", "--type", "concept")
	ana.Ctx("push", "--yes")
	steps := testkit.JSON[[]pastCommit](ana, "history", "new", "--type", "concept")
	if len(steps) != 3 || steps[0].Action != "deleted" {
		t.Errorf("got %+v", steps)
	}
}
