package diff

import (
	"cmp"
	"slices"
	"strings"

	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/markdown"
)

// maxCandidates bounds the comparison of every unmatched section with every
// other, which keeps Match linear in the size of the page.
const maxCandidates = 64

// Sections splits a body so that the first section is always the text before
// any heading, even when there is none.
func Sections(body string) []markdown.Section {
	sections := markdown.Sections(body)
	if len(sections) == 0 || sections[0].Level > 0 {
		sections = slices.Insert(sections, 0, markdown.Section{Line: 1})
	}
	return sections
}

// Name is what a section is called in diffs and conflicts.
func Name(s markdown.Section) string {
	if s.Level == 0 {
		return "(top of page)"
	}
	return cmp.Or(s.Heading, "(empty heading)")
}

// Match gives, for each section of after, the index of the section of before
// that it continues, or -1 for a new one. Both come from [Sections]. It sees
// through moves, repeated headings and renames, surest evidence first.
func Match(before, after []markdown.Section) []int {
	paths := Paths{}
	m := matcher{
		before: describe(before, paths), after: describe(after, paths),
		origin: slices.Repeat([]int{-1}, len(after)), taken: make([]bool, len(before)),
	}
	m.pair(0, 0)
	m.byKey(func(s traits) traits { return traits{path: s.path, content: s.content} }, false)
	m.byKey(func(s traits) traits { return traits{path: s.path} }, true)
	m.byKey(func(s traits) traits { return traits{heading: s.heading, content: s.content} }, false)
	m.byKey(func(s traits) traits { return traits{heading: s.heading} }, true)
	m.byLikeness(func(a, b traits) bool { return a.heading == b.heading })
	m.byPlace(func(a, b traits) bool { return a.heading == b.heading })
	m.byLikeness(func(a, b traits) bool { return true })
	m.byPlace(func(a, b traits) bool { return a.content == b.content })
	return m.origin
}

// Paths numbers chains of headings, so that "Pros" under one option differs
// from "Pros" under another.
type Paths map[step]int

type step struct {
	parent  int
	heading string
}

// Of gives the number of each section's chain.
func (p Paths) Of(sections []markdown.Section) []int {
	numbers := make([]int, len(sections))
	var open []int
	for i, s := range sections {
		for len(open) > 0 && sections[open[len(open)-1]].Level >= s.Level {
			open = open[:len(open)-1]
		}
		key := step{heading: s.Heading}
		if len(open) > 0 {
			key.parent = numbers[open[len(open)-1]]
		}
		if p[key] == 0 {
			p[key] = len(p) + 1
		}
		numbers[i] = p[key]
		if s.Level > 0 {
			open = append(open, i)
		}
	}
	return numbers
}

// traits is what sections are matched by.
type traits struct {
	path             int
	heading, content string
}

func describe(sections []markdown.Section, paths Paths) []traits {
	all := make([]traits, len(sections))
	for i, path := range paths.Of(sections) {
		_, content, _ := strings.Cut(sections[i].Text, "\n")
		all[i] = traits{path, sections[i].Heading, strings.TrimSpace(content)}
	}
	return all
}

type matcher struct {
	before, after []traits
	origin        []int
	taken         []bool
}

func (m *matcher) pair(i, j int) { m.taken[i], m.origin[j] = true, i }

// byKey pairs sections with equal keys, in order; with sole, only where no
// other section of either page has that key.
func (m *matcher) byKey(key func(traits) traits, sole bool) {
	if !slices.Contains(m.origin, -1) || !slices.Contains(m.taken, false) {
		return
	}
	waiting, uses := map[traits][]int{}, map[traits]int{}
	for i, s := range m.before {
		uses[key(s)]++
		if !m.taken[i] {
			waiting[key(s)] = append(waiting[key(s)], i)
		}
	}
	for _, s := range m.after {
		uses[key(s)]++
	}
	for j, s := range m.after {
		if k := key(s); m.origin[j] < 0 && len(waiting[k]) > 0 && (!sole || uses[k] == 2) {
			m.pair(waiting[k][0], j)
			waiting[k] = waiting[k][1:]
		}
	}
}

// byPlace pairs sections that follow the same section.
func (m *matcher) byPlace(agree func(a, b traits) bool) {
	for j := 1; j < len(m.after); j++ {
		i := m.origin[j-1] + 1
		if m.origin[j] < 0 && i > 0 && i < len(m.before) && !m.taken[i] && agree(m.before[i], m.after[j]) {
			m.pair(i, j)
		}
	}
}

// byLikeness pairs sections that share most of their words, best pair first.
func (m *matcher) byLikeness(eligible func(a, b traits) bool) {
	var gone, fresh []int
	for i, taken := range m.taken {
		if !taken {
			gone = append(gone, i)
		}
	}
	for j, i := range m.origin {
		if i < 0 {
			fresh = append(fresh, j)
		}
	}
	if pairs := len(gone) * len(fresh); pairs == 0 || pairs > maxCandidates*maxCandidates {
		return
	}
	type candidate struct {
		i, j     int
		likeness float64
	}
	var candidates []candidate
	words := lists.Map(gone, func(i int) Words { return WordsOf(m.before[i].content) })
	for _, j := range fresh {
		own := WordsOf(m.after[j].content)
		for n, i := range gone {
			if likeness := own.Likeness(words[n]); likeness >= Alike && eligible(m.before[i], m.after[j]) {
				candidates = append(candidates, candidate{i, j, likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, c := range candidates {
		if !m.taken[c.i] && m.origin[c.j] < 0 {
			m.pair(c.i, c.j)
		}
	}
}

// Reordered tells which sections of a [Match] changed their place in the order.
func Reordered(origins []int) []bool {
	var kept, from []int
	moved := make([]bool, len(origins))
	for j, i := range origins {
		if i >= 0 {
			kept, from, moved[j] = append(kept, j), append(from, i), true
		}
	}
	for _, k := range Ascending(from) {
		moved[kept[k]] = false
	}
	return moved
}
