package report

import (
	"fmt"
	"slices"
	"strings"

	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/text/frame"
)

// Rows is how many pages each list of a report may name.
type Rows int

// A person can page through any list; a model's context is small.
const (
	AllRows Rows = 0
	FewRows Rows = 20
)

// listing is a report made of headings and indented rows.
type listing struct {
	strings.Builder
	most Rows
}

func (l *listing) line(format string, args ...any) { fmt.Fprintf(l, format+"\n", args...) }

// rows lists count things, and says how many it left out.
func (l *listing) rows(count int, row func(i int) string) {
	for i := range count {
		if l.most != AllRows && i == int(l.most) {
			l.line("  ... and %d more", count-i)
			return
		}
		l.line("  %s", row(i))
	}
}

func (l *listing) paths(label string, refs []page.Ref) {
	l.rows(len(refs), func(i int) string { return label + refs[i].Path() })
}

// group lists pages under a heading, if there are any.
func (l *listing) group(heading string, refs []page.Ref) {
	if len(refs) > 0 {
		l.line("%s:", heading)
		l.paths("", refs)
	}
}

func (l *listing) problems(heading string, problems []page.ParseError) {
	if len(problems) > 0 {
		l.line("%s (names and causes quote the files):", heading)
		l.rows(len(problems), func(i int) string { return frame.Line(problems[i].Error(), 400) })
	}
}

func (l *listing) warning(text string) {
	if text != "" {
		l.line("warning: %s", frame.Line(text, 600))
	}
}

func headName(commit string) string {
	if commit == "" {
		return "(none)"
	}
	return fmt.Sprintf("%.8s", commit)
}

const serverKeepsCopy = "The server keeps its copy of what was shared before; `git ctx rm` and a push delete that."

func (l *listing) local(heading string, pages []teamsync.LocalPage) {
	if len(pages) == 0 {
		return
	}
	l.line("%s:", heading)
	l.rows(len(pages), func(i int) string {
		if pages[i].Shared {
			return pages[i].Path() + "  (shared before)"
		}
		return pages[i].Path()
	})
	if slices.ContainsFunc(pages, func(p teamsync.LocalPage) bool { return p.Shared }) {
		l.line(serverKeepsCopy)
	}
}
