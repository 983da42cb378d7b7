package markdown

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"gitctx/plumbing/sys/lists"
)

// Section is a heading and the text up to the next heading of any level. Text
// before the first heading is a section of level 0 with no heading.
type Section struct {
	Heading string
	Level   int
	Text    string // heading line included
	Line    int    // from 1
}

// Sections splits body at its headings; the Texts concatenate to body. A
// heading inside code, a comment, a list or a quotation splits nothing.
func Sections(body string) []Section {
	var sections []Section
	open, start := Section{Line: 1}, 0
	closeAt := func(end int) {
		if open.Text = body[start:end]; open.Text != "" {
			sections = append(sections, open)
		}
	}
	blocks := parseBlocks(body)
	var comments []Span
	if mayHaveComments(body) {
		comments = scanBlocks(body, blocks).comments
	}
	for _, b := range blocks {
		if b.kind != headingBlock || b.nested {
			continue
		}
		next := lineStart(body, b.Start)
		for len(comments) > 0 && comments[0].End <= b.Start {
			comments = comments[1:]
		}
		if len(comments) > 0 && comments[0].Start <= next {
			continue
		}
		closeAt(next)
		heading := strings.Join(strings.Fields(StripComments(body[b.Start:b.End])), " ")
		open = Section{Heading: heading, Level: b.level, Line: open.Line + strings.Count(open.Text, "\n")}
		start = next
	}
	closeAt(len(body))
	return sections
}

// NoSectionError says that a body lacks a heading, and which ones it has.
type NoSectionError struct {
	Heading  string
	Headings []string
}

func (e *NoSectionError) Error() string {
	const most = 40
	if len(e.Headings) == 0 {
		return fmt.Sprintf("no section %.100q: the page has no headings", e.Heading)
	}
	names := lists.Map(e.Headings[:min(most, len(e.Headings))], func(heading string) string { return fmt.Sprintf("%.100q", heading) })
	if len(e.Headings) > most {
		names = append(names, fmt.Sprintf("and %d more", len(e.Headings)-most))
	}
	return fmt.Sprintf("no section %.100q: the page has %s", e.Heading, strings.Join(names, ", "))
}

// FindSection locates a section with its subsections as body[start:end]. Case
// is ignored, the leading "##" is optional, and so is punctuation unless it tells
// two headings apart. A heading that occurs more than once
// must be numbered, as in "Notes (2)". A missing one is a [*NoSectionError].
func FindSection(body, heading string) (start, end int, err error) {
	sections := Sections(body)
	found := matchNumbered(sections, heading, strings.EqualFold)
	if len(found) == 0 {
		found = matchNumbered(sections, heading, sameWords)
	}
	if len(found) > 1 {
		return 0, 0, fmt.Errorf("%d sections are headed %.100q: add the number of one, as in %.110q",
			len(found), heading, heading+" (2)")
	}
	if len(found) == 0 {
		missing := &NoSectionError{Heading: heading}
		for _, s := range sections {
			if s.Level > 0 {
				missing.Headings = append(missing.Headings, s.Heading)
			}
		}
		return 0, 0, missing
	}
	first := found[0]
	for i, s := range sections {
		if i > first && s.Level <= sections[first].Level {
			break
		}
		if i == first {
			start = end
		}
		end += len(s.Text)
	}
	return start, end, nil
}

func matchNumbered(sections []Section, heading string, same func(a, b string) bool) []int {
	found := matchHeading(sections, heading, same)
	if name, nth := cutOrdinal(heading); len(found) == 0 && nth > 0 {
		if all := matchHeading(sections, name, same); nth <= len(all) {
			return all[nth-1 : nth]
		}
	}
	return found
}

// sameWords ignores punctuation and markup. "C#" and "C++" are not "C".
func sameWords(a, b string) bool {
	words := func(heading string) []string {
		return strings.FieldsFunc(norm.NFC.String(Plain(heading)), func(r rune) bool {
			return r == ' ' || r != '#' && unicode.IsPunct(r)
		})
	}
	first := words(a)
	return len(first) > 0 && slices.EqualFunc(first, words(b), strings.EqualFold)
}

// matchHeading gives the sections so headed: those of the level that the
// heading's own "##" names, if there are any.
func matchHeading(sections []Section, heading string, same func(a, b string) bool) []int {
	heading = strings.Join(strings.Fields(heading), " ")
	bare := strings.TrimLeft(heading, "#")
	level := len(heading) - len(bare)
	bare = strings.TrimSpace(bare)
	var named, ofLevel []int
	for i, s := range sections {
		if s.Level > 0 && (same(s.Heading, bare) || same(s.Heading, heading)) {
			named = append(named, i)
			if s.Level == level {
				ofLevel = append(ofLevel, i)
			}
		}
	}
	if len(ofLevel) > 0 {
		return ofLevel
	}
	return named
}

func cutOrdinal(heading string) (name string, nth int) {
	rest, ok := strings.CutSuffix(strings.TrimSpace(heading), ")")
	open := strings.LastIndex(rest, " (")
	if !ok || open < 0 {
		return heading, 0
	}
	nth, err := strconv.Atoi(rest[open+2:])
	if err != nil {
		return heading, 0
	}
	return rest[:open], nth
}
