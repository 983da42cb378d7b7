// Package merge joins two edits of one page: the frontmatter by field, the body
// by section and then by line. It is deterministic, and whatever either side
// added is in the result or in a reported conflict. Start at [Pages].
package merge

import (
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/diff"
	"gitctx/plumbing/sys/lists"
)

// Favor says what the merged page holds where the sides conflict.
type Favor int

// Markers puts both texts into the body, for an editor, and keeps my fields.
const (
	Mine Favor = iota
	Theirs
	Markers
)

// Result is a merged page. Conflicts lists what Favor had to decide.
type Result struct {
	Page      *page.Page
	Conflicts []Conflict
}

// Conflict is a part that the two sides changed differently.
type Conflict struct {
	Where  string `json:"where"` // `section "Decision"`, `field reasoning_summary`, ...
	Base   string `json:"base"`
	Mine   string `json:"mine"`
	Theirs string `json:"theirs"`
}

// change names one of their changes. It depends on base and theirs alone, so it
// is the same in two merges that differ in my side only.
type change struct {
	part string
	line int
}

// merger collects the conflicts of one merge.
type merger struct {
	favor     Favor
	conflicts []Conflict
	disputed  [][]change // for each conflict, their changes that it covers
}

// Pages merges mine and theirs, which both descend from base. A nil base means
// two new pages, which conflict unless their content is equal.
func Pages(base, mine, theirs *page.Page, favor Favor) Result {
	m := &merger{favor: favor}
	merged := m.pages(base, mine, theirs)
	if !base.IsLocal() {
		// Choosing their text is no decision to share the page.
		merged.KeepMark(mine)
	}
	return Result{merged, m.conflicts}
}

func (m *merger) pages(base, mine, theirs *page.Page) *page.Page {
	if base == nil {
		return m.newPages(mine, theirs)
	}
	merged := m.fields(base, mine, theirs)
	merged.Body = m.body(base.Body, mine.Body, theirs.Body)
	return merged
}

func (m *merger) conflict(c Conflict, disputed ...change) {
	m.conflicts, m.disputed = append(m.conflicts, c), append(m.disputed, disputed)
}

// decide records a conflict in the body and gives the text that stands for it.
func (m *merger) decide(c Conflict, disputed ...change) string {
	m.conflict(c, disputed...)
	switch m.favor {
	case Theirs:
		return c.Theirs
	case Markers:
		return withMarkers(c.Mine, c.Theirs)
	}
	return c.Mine
}

func (m *merger) newPages(mine, theirs *page.Page) *page.Page {
	// The page that reached the server first names the author.
	first := mine.Clone()
	first.Author, first.Agent, first.Created = theirs.Author, theirs.Agent, theirs.Created
	first.Fill(mine)
	merged := m.fields(&page.Page{}, first, theirs)
	merged.Body = theirs.Body
	if strings.Trim(mine.Body, "\n") != strings.Trim(theirs.Body, "\n") {
		whole := func(body string) string { return strings.Join(diff.Split(body), "") }
		merged.Body = m.decide(Conflict{Where: "body", Mine: whole(mine.Body), Theirs: whole(theirs.Body)}, change{part: "body"})
	}
	// With no base, a field on one side only may have been added or removed.
	// Keeping it loses nothing, but the pages must not pass for equal.
	if len(m.conflicts) == 0 {
		if own, other := fieldsApart(mine, theirs); own != other {
			m.conflict(Conflict{Where: "frontmatter", Mine: own, Theirs: other})
		}
	}
	if m.favor == Theirs {
		merged = theirs.Clone()
		merged.Fill(mine)
	}
	return merged
}

// Settles reports whether written answers the conflicts of merging shown with
// theirs: it changed every conflicting part, and those conflicts cover it.
func Settles(base, shown, written, theirs *page.Page) bool {
	before, after := conflictsOf(base, shown, theirs), conflictsOf(base, written, theirs)
	open := lists.Set(before.conflicts)
	return before.covers(after) && !slices.ContainsFunc(after.conflicts, func(c Conflict) bool { return open[c] })
}

// Covers reports whether written disputes no change of theirs that the
// conflicts of merging shown with theirs did not show.
func Covers(base, shown, written, theirs *page.Page) bool {
	return conflictsOf(base, shown, theirs).covers(conflictsOf(base, written, theirs))
}

func conflictsOf(base, mine, theirs *page.Page) *merger {
	m := &merger{}
	m.pages(base, mine, theirs)
	return m
}

func (m *merger) covers(later *merger) bool {
	if len(m.conflicts) == 0 {
		return len(later.conflicts) == 0
	}
	return len(lists.Without(slices.Concat(later.disputed...), slices.Concat(m.disputed...))) == 0
}

// pick merges one value. When the sides conflict it gives mine, and false.
func pick[T comparable](base, mine, theirs T) (T, bool) {
	if mine == base {
		return theirs, true
	}
	return mine, theirs == base || theirs == mine
}
