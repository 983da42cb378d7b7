package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitctx/plumbing/page/diff"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/markdown"
)

// section is one section in the three versions; nil where a version lacks it.
type section struct {
	base, mine, theirs *version
	id                 string // does not depend on my side, unless only I have the section
}

// version is a section as one of the three pages has it.
type version struct {
	markdown.Section
	moved bool
	last  bool // it ends the page, so it says nothing of the gap before a next section
}

// level is the depth of the heading, in any version that has it.
func (s *section) level() int   { return cmp.Or(s.mine, s.theirs, s.base).Level }
func (s *section) name() string { return diff.Name(cmp.Or(s.base, s.theirs, s.mine).Section) }

func (m *merger) body(base, mine, theirs string) string {
	if text, clean := pick(base, mine, theirs); clean {
		return text
	}
	own, other := align(base, mine, theirs)
	// Edits that are apart merge as in git, which also copes with a heading put
	// into the middle of a section. But git would keep two copies of a section
	// that both sides added in different places.
	text, clean := mergeApart(base, mine, theirs)
	if !clean || repeatsAddition(text, own) {
		ending, _ := pick(blankEnd(base), blankEnd(mine), blankEnd(theirs))
		text = m.join(m.order(own, other)) + ending
	}
	unended := func(body string) bool { return body != "" && !strings.HasSuffix(body, "\n") }
	if open, _ := pick(unended(base), unended(mine), unended(theirs)); open {
		text = strings.TrimSuffix(text, "\n")
	}
	return text
}

// align gives the sections of each side in its order. A section that both
// sides have is the same value in both lists.
func align(base, mine, theirs string) (own, other []*section) {
	old := diff.Sections(base)
	known := make([]section, len(old))
	for i := range old {
		known[i] = section{base: &version{old[i], false, i == len(old)-1}, id: "old " + strconv.Itoa(i)}
	}
	paths, added := diff.Paths{}, map[int][]*section{}

	sections := diff.Sections(theirs)
	origins := diff.Match(old, sections)
	moved := diff.Reordered(origins)
	for j, path := range paths.Of(sections) {
		var s *section
		if origins[j] >= 0 {
			s = &known[origins[j]]
		} else {
			s = &section{id: "new " + strconv.Itoa(j)}
			added[path] = append(added[path], s)
		}
		s.theirs = &version{sections[j], moved[j], j == len(sections)-1}
		other = append(other, s)
	}

	sections = diff.Sections(mine)
	origins = diff.Match(old, sections)
	moved = diff.Reordered(origins)
	for j, path := range paths.Of(sections) {
		s := &section{}
		if origins[j] >= 0 {
			s = &known[origins[j]]
		} else if twins := added[path]; len(twins) > 0 {
			s, added[path] = twins[0], twins[1:]
		}
		s.mine = &version{sections[j], moved[j], j == len(sections)-1}
		own = append(own, s)
	}
	return own, other
}

// repeatsAddition reports whether merged has more copies than I do of a section
// that both sides added with the same text.
func repeatsAddition(merged string, own []*section) bool {
	copies, twins := map[string]int{}, map[string]bool{}
	for _, s := range own {
		text := content(s.mine)
		copies[text]++
		if s.base == nil && text == content(s.theirs) {
			twins[text] = true
		}
	}
	if len(twins) == 0 {
		return false
	}
	return slices.ContainsFunc(markdown.Sections(merged), func(s markdown.Section) bool {
		text := diff.Content(s)
		copies[text]--
		return twins[text] && copies[text] < 0
	})
}

// join merges each section and puts the blank lines back between them.
func (m *merger) join(sections []*section) string {
	var b strings.Builder
	gap := ""
	for _, s := range sections {
		if text := m.section(s); text != "" {
			b.WriteString(gap + text)
			gap = s.gap()
		}
	}
	return b.String()
}

// gap is the blank lines that follow s.
func (s *section) gap() string {
	of := func(v *version, otherwise string) string {
		if v == nil || v.last {
			return otherwise
		}
		return blankEnd(v.Text)
	}
	was := of(s.base, "\n")
	gap, _ := pick(was, of(s.mine, was), of(s.theirs, was))
	return gap
}

func (m *merger) section(s *section) string {
	base, mine, theirs := content(s.base), content(s.mine), content(s.theirs)
	if text, clean := pick(base, mine, theirs); clean {
		return text
	}
	where := fmt.Sprintf("section %q", s.name())
	old := diff.Split(base)
	if s.mine == nil || s.theirs == nil {
		disputed := lists.Map(fineEdits(old, theirs, Theirs), func(e edit) change { return e.change(s.id) })
		return m.decide(Conflict{where, base, mine, theirs}, disputed...)
	}
	if s.base == nil {
		// Under a heading that both added, only lists add up: two paragraphs
		// are two answers to one question.
		own, other := diff.Split(mine), diff.Split(theirs)
		if lines, ok := bothAdditions(own[1:], other[1:], false); ok && own[0] == other[0] {
			return own[0] + strings.Join(lines, "")
		}
		return m.decide(Conflict{where, "", mine, theirs}, change{part: s.id})
	}
	return m.lines(where, s.id, old, mine, theirs)
}

func content(s *version) string {
	if s == nil {
		return ""
	}
	return diff.Content(s.Section)
}

// blankEnd is the blank lines that end text.
func blankEnd(text string) string {
	return text[min(len(text), len(diff.Content(markdown.Section{Text: text}))):]
}
