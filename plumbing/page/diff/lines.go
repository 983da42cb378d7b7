package diff

import (
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"gitctx/plumbing/sys/lists"
)

// searchDepth is how many changed lines lcs.DiffLines finds exactly.
const searchDepth = 100

// Edit replaces the old lines [Start, End) with Lines.
type Edit struct {
	Start, End int
	Lines      []string
}

// Split cuts text into lines that each end in a newline, the last one too.
func Split(text string) []string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")), strings.Lines(text))
}

// Blank reports whether text is only white space.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

// Edits turns before into after. The edits are in order and never touch.
func Edits(before, after []string) []Edit {
	a, b := newText(before), newText(after)
	match(a, b)
	a.settle(b)
	b.settle(a)
	var edits []Edit
	for x, y := a.firstRun(), b.firstRun(); ; x, y = a.nextRun(x), b.nextRun(y) {
		if !x.empty() || !y.empty() {
			edits = append(edits, Edit{x.start, x.end, after[y.start:y.end:y.end]})
		}
		if x.end == len(before) {
			return edits
		}
	}
}

// match marks the lines that a and b have in common. Lines that the other text
// lacks are set aside first: that keeps most rewrites within the search depth.
func match(a, b *text) {
	x, y := a.sharedWith(b), b.sharedWith(a)
	diffs := lcs.DiffLines(x.lines, y.lines)
	changed := 0
	for _, d := range diffs {
		changed += d.End - d.Start + d.ReplEnd - d.ReplStart
	}
	if changed < searchDepth {
		keepCommon(x, y, diffs)
		return
	}
	// The search gave up, so cut the texts at lines that occur once in each.
	i, j := 0, 0
	for _, cut := range append(uniquePairs(x.lines, y.lines), [2]int{len(x.lines), len(y.lines)}) {
		left, right := x.slice(i, cut[0]), y.slice(j, cut[1])
		keepCommon(left, right, lcs.DiffLines(left.lines, right.lines))
		i, j = cut[0], cut[1]
	}
}

// excerpt is some lines of a text, with their places in it.
type excerpt struct {
	of     *text
	lines  []string
	places []int
}

func (t *text) sharedWith(other *text) excerpt {
	has := lists.Set(other.lines)
	e := excerpt{t, make([]string, 0, len(t.lines)), make([]int, 0, len(t.lines))}
	for i, line := range t.lines {
		if has[line] {
			e.lines, e.places = append(e.lines, line), append(e.places, i)
		}
	}
	return e
}

func (e excerpt) slice(start, end int) excerpt {
	return excerpt{e.of, e.lines[start:end], e.places[start:end]}
}

func keepCommon(x, y excerpt, diffs []lcs.Diff) {
	i, j := 0, 0
	for _, d := range append(diffs, lcs.Diff{Start: len(x.lines)}) {
		for ; i < d.Start; i, j = i+1, j+1 {
			x.of.changed[x.places[i]], y.of.changed[y.places[j]] = false, false
		}
		i, j = d.End, d.ReplEnd
	}
}

// uniquePairs gives the places of lines that occur once in a and once in b, as
// many as keep their order in both.
func uniquePairs(a, b []string) [][2]int {
	inA, inB := solePlaces(a), solePlaces(b)
	var from, to []int
	for i, line := range a {
		if j, ok := inB[line]; ok && j >= 0 && inA[line] >= 0 {
			from, to = append(from, i), append(to, j)
		}
	}
	return lists.Map(Ascending(to), func(k int) [2]int { return [2]int{from[k], to[k]} })
}

// solePlaces maps each line to its place, or to -1 when it is repeated.
func solePlaces(lines []string) map[string]int {
	places := map[string]int{}
	for i, line := range lines {
		if _, repeated := places[line]; repeated {
			i = -1
		}
		places[line] = i
	}
	return places
}

// Ascending gives the indexes of a longest ascending subsequence of values:
// of the old places of some items, the ones that did not move.
func Ascending(values []int) []int {
	var tails []int
	previous := make([]int, len(values))
	for i, value := range values {
		n := sort.Search(len(tails), func(k int) bool { return values[tails[k]] >= value })
		if n > 0 {
			previous[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, i)
		}
		tails[n] = i
	}
	for n := len(tails) - 1; n > 0; n-- {
		tails[n-1] = previous[tails[n]]
	}
	return tails
}
