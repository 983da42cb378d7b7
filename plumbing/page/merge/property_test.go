package merge

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/diff"
	"gitctx/plumbing/sys/git"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/markdown"
)

var cases = flag.Int("merge.cases", 1200, "seeded cases to compare with git merge-file")

// writer makes and edits pages. Blank lines, fences and some headings repeat,
// as they do in real pages; those make a diff ambiguous.
type writer struct{ *rand.Rand }

func (w writer) sentence() string {
	return fmt.Sprintf("w%d w%d w%d w%d\n", w.IntN(500), w.IntN(500), w.IntN(500), w.IntN(500))
}

func (w writer) block() []string {
	switch w.IntN(5) {
	case 0:
		return []string{"```\n", "## " + w.sentence(), "}\n", "```\n", "\n"}
	case 1, 2:
		return []string{"- " + w.sentence(), "- " + w.sentence(), "- " + w.sentence(), "\n"}
	}
	return []string{w.sentence(), w.sentence(), "\n"}
}

func (w writer) section() []string {
	lines := []string{"## " + w.sentence(), "\n"}
	if w.IntN(5) == 0 {
		lines[0] = "### Notes\n"
	}
	for range 1 + w.IntN(2) {
		lines = append(lines, w.block()...)
	}
	return lines
}

func (w writer) edit(lines []string) []string {
	lines = slices.Clone(lines)
	for range 1 + w.IntN(3) {
		at := w.IntN(len(lines))
		var starts []int
		for i, line := range lines {
			if strings.HasPrefix(line, "#") && (i == 0 || lines[i-1] == "\n") {
				starts = append(starts, i)
			}
		}
		starts = append(starts, len(lines))
		n := w.IntN(len(starts))
		switch kind := w.IntN(9); {
		case kind == 0:
			lines = slices.Insert(lines, starts[n], w.section()...)
		case kind == 1:
			lines = slices.Insert(lines, starts[n], w.block()...)
		case kind <= 3 && n > 0 && len(starts) > 3:
			cut := slices.Clone(lines[starts[n-1]:starts[n]])
			if lines = slices.Delete(lines, starts[n-1], starts[n]); kind == 3 {
				lines = append(lines, cut...)
			}
		case lines[at] == "```\n":
		case kind <= 5:
			lines = slices.Insert(lines, at, "- "+w.sentence())
		case kind == 6:
			lines = slices.Delete(lines, at, at+1)
		case kind == 7:
			lines[at] = w.sentence()
		default:
			lines[at] = strings.TrimSuffix(lines[at], "\n") + " " + w.sentence()[:4] + "x\n"
		}
	}
	return lines
}

func seededCase(seed int) (base, mine, theirs string) {
	w := writer{rand.New(rand.NewPCG(uint64(seed), 7))}
	var lines []string
	for range 2 + w.IntN(6) {
		lines = append(lines, w.section()...)
	}
	if seed%5 == 0 {
		shared := w.edit(lines)
		return strings.Join(lines, ""), strings.Join(w.edit(shared), ""), strings.Join(w.edit(shared), "")
	}
	return strings.Join(lines, ""), strings.Join(w.edit(lines), ""), strings.Join(w.edit(lines), "")
}

func TestAgreesWithGitMergeFile(t *testing.T) {
	dir := t.TempDir()
	runner := git.In(dir).WithEnv("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	clean, onlyWe, doubled, ambiguous := 0, 0, 0, 0
	for seed := range *cases {
		base, mine, theirs := seededCase(seed)
		for name, body := range map[string]string{"base": base, "mine": mine, "theirs": theirs} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(body), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		got := checkInvariants(t, base, mine, theirs)
		want, err := runner.Run(t.Context(), "merge-file", "-p", "mine", "base", "theirs")
		switch {
		case err == nil:
			clean++
			switch {
			case len(got.Conflicts) == 0 && got.Page.Body == string(want):
			case doublesASection(string(want), base, mine, theirs):
				doubled++
			case !sameEdits(t, runner, base, mine, "mine") || !sameEdits(t, runner, base, theirs, "theirs"):
				ambiguous++
			default:
				t.Errorf("seed %d: %d conflicts\nbase   %q\nmine   %q\ntheirs %q\ngot    %q\ngit    %q", seed, len(got.Conflicts), base, mine, theirs, got.Page.Body, want)
			}
		case git.ExitCode(err) < 1 || git.ExitCode(err) > 127:
			t.Fatal(err)
		case len(got.Conflicts) == 0:
			onlyWe++
		}
	}
	t.Logf("%d cases: git merged %d and we %d more; git doubled a section in %d, and read an ambiguous edit otherwise in %d",
		*cases, clean, onlyWe, doubled, ambiguous)
	if clean < *cases/3 || doubled > clean/100 || ambiguous > clean/500 {
		t.Error("too few cases agree with git")
	}
}

// doublesASection reports whether merged holds twice a section that both sides added.
func doublesASection(merged, base, mine, theirs string) bool {
	return slices.ContainsFunc(markdown.Sections(mine), func(s markdown.Section) bool {
		copies := func(body string) int { return strings.Count(body, diff.Content(s)) }
		return min(copies(mine), copies(theirs)) > copies(base) && copies(merged) > max(copies(mine), copies(theirs))
	})
}

// sameEdits reports whether git and we see the same lines of base as changed.
func sameEdits(t *testing.T, git git.Runner, base, side, file string) bool {
	out, _ := git.Run(t.Context(), "diff", "--no-index", "--no-indent-heuristic", "-U0", "base", file)
	edits := diff.Edits(diff.Split(base), diff.Split(side))
	return strings.Count(string(out), "\n@@ ") == len(edits) && !slices.ContainsFunc(edits, func(e diff.Edit) bool {
		hunk := fmt.Sprintf("\n@@ -%d,%d ", min(e.Start+1, e.End), e.End-e.Start)
		return !strings.Contains(string(out), strings.Replace(hunk, ",1 ", " ", 1))
	})
}

// checkInvariants holds for any three texts.
func checkInvariants(t *testing.T, base, mine, theirs string) Result {
	t.Helper()
	merge := func(favor Favor) Result {
		return Pages(&page.Page{Body: base}, &page.Page{Body: mine}, &page.Page{Body: theirs}, favor)
	}
	marked := merge(Markers)
	if !reflect.DeepEqual(marked, merge(Markers)) {
		t.Fatalf("two results for %q, %q, %q", base, mine, theirs)
	}
	old := lists.ByKey(diff.Split(base), itself)
	for favor, kept := range []string{Mine: mine, Theirs: theirs, Markers: strings.Join(diff.Split(mine), "") + theirs} {
		result := merge(Favor(favor))
		if len(result.Conflicts) != len(marked.Conflicts) || len(marked.Conflicts) == 0 && result.Page.Body != marked.Page.Body {
			t.Fatalf("favor %d changes more than the conflicts of %q, %q, %q", favor, base, mine, theirs)
		}
		has := lists.ByKey(diff.Split(result.Page.Body), itself)
		for _, line := range diff.Split(kept) {
			if !diff.Blank(line) && old[line] == "" && has[line] == "" {
				t.Fatalf("favor %d lost %q\nbase   %q\nmine   %q\ntheirs %q\ngot    %q", favor, line, base, mine, theirs, result.Page.Body)
			}
		}
	}
	own, other := lists.ByKey(diff.Split(mine), itself), lists.ByKey(diff.Split(theirs), itself)
	for _, line := range diff.Split(merge(Mine).Page.Body) {
		if !diff.Blank(line) && own[line] == "" && other[line] == "" && old[line] == "" {
			t.Fatalf("invented %q from %q, %q, %q", line, base, mine, theirs)
		}
	}
	if len(marked.Conflicts) > 0 && Settles(&page.Page{Body: base}, &page.Page{Body: mine}, &page.Page{Body: mine}, &page.Page{Body: theirs}) {
		t.Fatalf("the same text settled %q, %q, %q", base, mine, theirs)
	}
	return marked
}

func TestShuffledLinesKeepTheInvariants(t *testing.T) {
	stock := []string{"# A\n", "## A\n", "## B\n", "### C\n", "- a\n", "- b\n", "  - c\n", "x\n", "y z\n", "\n", "\n", "```\n", "---\n", "|r|\n"}
	r := rand.New(rand.NewPCG(3, 3))
	vary := func(lines []string, times int) []string {
		lines = slices.Clone(lines)
		for range times {
			at := r.IntN(len(lines) + 1)
			if end := min(len(lines), at+r.IntN(4)); r.IntN(3) == 0 {
				cut := slices.Clone(lines[at:end])
				lines = slices.Delete(lines, at, end)
				lines = slices.Insert(lines, r.IntN(len(lines)+1), cut[:r.IntN(2)*len(cut)]...)
			} else {
				lines = slices.Insert(lines, at, stock[r.IntN(len(stock))])
			}
		}
		return lines
	}
	for range 3 * *cases {
		base := vary(nil, r.IntN(20))
		checkInvariants(t, strings.Join(base, ""), strings.Join(vary(base, 1+r.IntN(6)), ""), strings.Join(vary(base, 1+r.IntN(6)), ""))
	}
}

func TestEditsToDifferentSectionsAllLand(t *testing.T) {
	for seed := range *cases {
		w := writer{rand.New(rand.NewPCG(uint64(seed), 9))}
		var base, want string
		var sides [2]string
		for range 2 + w.IntN(6) {
			heading := "## " + w.sentence()
			old := heading + strings.Join(w.block(), "")
			edited := [...]string{old, "", heading + w.sentence(), old + "- " + w.sentence(), old + "## " + w.sentence()}[w.IntN(5)]
			side := w.IntN(2)
			base, want, sides[side], sides[1-side] = base+old, want+edited, sides[side]+edited, sides[1-side]+old
		}
		got := Pages(&page.Page{Body: base}, &page.Page{Body: sides[0]}, &page.Page{Body: sides[1]}, Mine)
		sorted := func(body string) []string {
			return slices.Sorted(slices.Values(slices.DeleteFunc(diff.Split(body), diff.Blank)))
		}
		if len(got.Conflicts) > 0 || !slices.Equal(sorted(got.Page.Body), sorted(want)) {
			t.Errorf("seed %d: got %q with conflicts %q, want %q", seed, got.Page.Body, got.Conflicts, want)
		}
	}
}

func FuzzPages(f *testing.F) {
	f.Add("## A\n- a\n", "## A\n- a\n- m\n\n## M\n", "# T\n## A\n- a\n  - t\n")
	f.Add("a\n```\nb\n```\n", "A\n===\n\n```\nb\nm\n```", "a\n\n|t|\n")
	f.Add("# A\na\n# B\nb\n# C\n", "# C\n# A\na\n# B\nb\n# N\n- m\n", "# B\nb\n# C\n# N\n- t\n# A\n")
	f.Fuzz(func(t *testing.T, base, mine, theirs string) { checkInvariants(t, base, mine, theirs) })
}

func BenchmarkLargestPages(b *testing.B) {
	for name, line := range map[string]func(r *rand.Rand, i int) string{
		"prose":     func(r *rand.Rand, _ int) string { return writer{r}.sentence() },
		"two lines": func(r *rand.Rand, _ int) string { return fmt.Sprintln(r.IntN(2)) },
		"bullets":   func(r *rand.Rand, _ int) string { return fmt.Sprintln("-", r.IntN(1e6)) },
		"headings":  func(r *rand.Rand, _ int) string { return fmt.Sprintln("#", r.IntN(1e6)) },
		"one title": func(r *rand.Rand, _ int) string { return fmt.Sprintf("# a\n%d\n", r.IntN(1e6)) },
		"in step":   func(r *rand.Rand, i int) string { return fmt.Sprintf("%d\n%d\n", i, r.IntN(2)) },
	} {
		var sides [3]page.Page
		for side := range sides {
			var body strings.Builder
			for r, i := rand.New(rand.NewPCG(uint64(side), 1)), 0; body.Len() < page.MaxSize; i++ {
				body.WriteString(line(r, i))
			}
			sides[side].Body = body.String()
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Pages(&sides[0], &sides[1], &sides[2], Markers)
			}
		})
	}
}
