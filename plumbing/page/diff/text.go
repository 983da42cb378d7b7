package diff

import (
	"fmt"
	"strings"

	"gitctx/plumbing/text/markdown"
)

// A summary is one line of a listing, whatever the size of the page.
const (
	summarySections = 8
	summaryHeading  = 60
)

// Summary is one line, as "frontmatter, ~ Concepts, + Webhooks, - Open Questions".
func (d Diff) Summary() string {
	var parts []string
	if len(d.Fields) > 0 {
		parts = append(parts, "frontmatter")
	}
	for n, s := range d.Sections {
		if n == summarySections {
			parts = append(parts, fmt.Sprintf("and %d more", len(d.Sections)-n))
			break
		}
		mark := "~"
		switch s.Kind {
		case Added:
			mark = "+"
		case Removed:
			mark = "-"
		case Renamed:
			mark = "~ " + shorten(s.OldHeading) + " →"
		}
		parts = append(parts, mark+" "+shorten(s.Heading))
	}
	return strings.Join(parts, ", ")
}

func shorten(heading string) string { return markdown.Shorten(heading, summaryHeading) }

// Text is the whole diff. Each part opens with a line that starts with "@@",
// and each other line with its mark.
func (d Diff) Text() string {
	var b strings.Builder
	if len(d.Fields) > 0 {
		b.WriteString("@@ frontmatter\n")
	}
	for _, f := range d.Fields {
		writeField(&b, Delete, f.Key, f.Before())
		writeField(&b, Insert, f.Key, f.After())
	}
	for _, s := range d.Sections {
		fmt.Fprintf(&b, "@@ %s: ", s.Kind)
		if s.Kind == Renamed {
			b.WriteString(s.OldHeading + " → ")
		}
		b.WriteString(s.Heading)
		if s.Note != "" {
			b.WriteString("  (" + s.Note + ")")
		}
		b.WriteByte('\n')
		for _, line := range s.Lines {
			writeLine(&b, line)
		}
	}
	return b.String()
}

func writeField(b *strings.Builder, op Op, key, value string) {
	if value == "" {
		return
	}
	for text := range strings.SplitSeq(key+": "+value, "\n") {
		writeLine(b, Line{op, text})
	}
}

func writeLine(b *strings.Builder, line Line) {
	b.WriteString(string(line.Op))
	if line.Text != "" {
		b.WriteByte(' ')
		b.WriteString(line.Text)
	}
	b.WriteByte('\n')
}
