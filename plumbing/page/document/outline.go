package document

import (
	"slices"
	"strings"
	"unicode"

	"gitctx/plumbing/text/markdown"
)

// outline is a document's sections, without comments.
type outline []markdown.Section

func outlineOf(body string) outline { return markdown.Sections(markdown.StripComments(body)) }

// title is the heading that opens the document, if it is of the top level.
func (o outline) title() string {
	for _, s := range o {
		if s.Level == 1 {
			return markdown.Plain(s.Heading)
		}
		if s.Level > 1 {
			break
		}
	}
	return ""
}

// lead is the text above the first section.
func (o outline) lead() string {
	var text strings.Builder
	for i, s := range o {
		if s.Level > 1 || s.Level == 1 && i > 0 && o[i-1].Level == 1 {
			break
		}
		text.WriteString(s.Text)
	}
	return text.String()
}

// section gives the first of these sections that exists, with its subsections.
func (o outline) section(names ...string) string {
	for _, name := range names {
		at := slices.IndexFunc(o, func(s markdown.Section) bool { return plainHeading(s) == name })
		if at < 0 {
			continue
		}
		var text strings.Builder
		for i := at; i < len(o) && (i == at || o[i].Level > o[at].Level); i++ {
			text.WriteString(o[i].Text)
		}
		return text.String()
	}
	return ""
}

// plainHeading is in lower case, without numbering and marks.
func plainHeading(s markdown.Section) string {
	return strings.ToLower(strings.TrimFunc(s.Heading, notLetter))
}

func notLetter(r rune) bool { return !unicode.IsLetter(r) }
