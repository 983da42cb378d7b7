// Package diff says how two versions of a page differ: the frontmatter by
// field, the body by section and then by line. Start at [Compare].
package diff

import (
	"cmp"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/text/markdown"
)

// contextLines is how many unchanged lines are shown around a change.
const contextLines = 2

// Diff is everything that differs between two versions, `updated` aside.
type Diff struct {
	Fields   []FieldChange   `json:"frontmatter"`
	Sections []SectionChange `json:"sections"`
}

// Kind says what happened to a section.
type Kind string

// A renamed section may have changed lines too; a moved one has none.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
	Renamed Kind = "renamed"
	Moved   Kind = "moved"
)

// SectionChange is one section that differs.
type SectionChange struct {
	Kind       Kind   `json:"change"`
	Heading    string `json:"heading"`
	OldHeading string `json:"old_heading,omitempty"`
	Lines      []Line `json:"lines"`
	// Index is the section's place in [Sections] of the new body; for a removed one, of the old.
	Index int `json:"-"`
	// Note is shown beside the heading. Callers set it, say to the author of the change.
	Note string `json:"note,omitempty"`
}

// Op says what happened to a line. Its value is the line's mark in a diff.
type Op string

// A Gap stands for unchanged lines that are not shown.
const (
	Keep   Op = " "
	Insert Op = "+"
	Delete Op = "-"
	Gap    Op = "…"
)

// Line is one line of a section, without its newline.
type Line struct {
	Op   Op     `json:"op"`
	Text string `json:"text"`
}

// Compare takes nil for a page that does not exist.
func Compare(before, after *page.Page) Diff {
	before, after = cmp.Or(before, &page.Page{}), cmp.Or(after, &page.Page{})
	return Diff{compareFields(before, after), compareBodies(before.Body, after.Body)}
}

// Removed names the sections that are gone.
func (d Diff) Removed() []string {
	var names []string
	for _, s := range d.Sections {
		if s.Kind == Removed {
			names = append(names, s.Heading)
		}
	}
	return names
}

// Content is a section's text without the blank lines that end it. Those come
// and go with the next section, and are no change to this one.
func Content(s markdown.Section) string {
	end := len(strings.TrimRight(s.Text, " \t\r\n"))
	if rest := strings.IndexByte(s.Text[end:], '\n'); end > 0 && rest >= 0 {
		return s.Text[:end+rest+1]
	} else if end > 0 {
		return s.Text + "\n"
	}
	return ""
}

func compareBodies(oldBody, newBody string) []SectionChange {
	changes := []SectionChange{}
	if oldBody == newBody {
		return changes
	}
	before, after := Sections(oldBody), Sections(newBody)
	origins := Match(before, after)
	moved, kept := Reordered(origins), make([]bool, len(before))
	for j, s := range after {
		change := SectionChange{Kind: Changed, Heading: Name(s), Index: j}
		var old markdown.Section
		if origins[j] >= 0 {
			old, kept[origins[j]] = before[origins[j]], true
		}
		was, is := Content(old), Content(s)
		switch {
		case was == is && !moved[j]:
			continue
		case was == is:
			change.Kind = Moved
		case was == "":
			change.Kind = Added
		case is == "":
			change.Kind = Removed
		case old.Heading != s.Heading:
			change.Kind, change.OldHeading = Renamed, Name(old)
		}
		change.Lines = compareLines(was, is)
		changes = append(changes, change)
	}
	for i, s := range before {
		if !kept[i] {
			changes = append(changes, SectionChange{Kind: Removed, Heading: Name(s), Index: i, Lines: compareLines(Content(s), "")})
		}
	}
	return changes
}

func compareLines(oldText, newText string) []Line {
	lines := []Line{}
	add := func(op Op, texts []string) {
		for _, text := range texts {
			lines = append(lines, Line{op, strings.TrimSuffix(text, "\n")})
		}
	}
	before := Split(oldText)
	edits := Edits(before, Split(newText))
	shown := 0
	for n, edit := range edits {
		from := max(shown, edit.Start-contextLines)
		if n > 0 && from > shown {
			add(Gap, []string{""})
		}
		add(Keep, before[from:edit.Start])
		add(Delete, before[edit.Start:edit.End])
		add(Insert, edit.Lines)
		shown = min(edit.End+contextLines, len(before))
		if n+1 < len(edits) {
			shown = min(shown, edits[n+1].Start)
		}
		add(Keep, before[edit.End:shown])
	}
	return lines
}
