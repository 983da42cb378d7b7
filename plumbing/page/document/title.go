package document

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"gitctx/plumbing/text/markdown"
)

// Title is the document's own, else the heading that opens it, else its file's name.
func (d *Document) Title() string {
	name, heading := NoteName(d.name), d.outline.title()
	saysNothing := IsFolderPage(d.name) || !strings.ContainsFunc(name, unicode.IsLetter) || bareNumber().MatchString(name)
	if !saysNothing && d.outline.opensWithSection(name) {
		heading = ""
	}
	return cmp.Or(d.Page.Text("title"), heading, markdown.Plain(d.fields.get("title")), name)
}

var (
	bareNumber     = phrase(`^[a-z]{1,4}[-_ ]?\d+$`)
	sectionHeading = phrase(`^\PL*(overview|intro(duction)?|summary|tl;?dr|abstract|about|background|context|description|definition|details|` +
		`notes?|(table of )?contents|goals?|purpose|problem|motivation|status|agenda|attendees|tasks|to-?do|links|references|metadata|usage|steps)\PL*$`)
)

// opensWithSection is true if the first top-level heading names only a part of
// the note: it could stand in any note, or it has nothing of the note's name and
// is not alone above all the text.
func (o outline) opensWithSection(name string) bool {
	heading := o.title()
	if heading == "" || sectionHeading().MatchString(heading) {
		return true
	}
	named := words(name)
	for word := range words(heading) {
		if named[word] {
			return false
		}
	}
	if o[0].Level == 0 && len(statements(o[0].Text)) > 0 {
		return true
	}
	at := slices.IndexFunc(o, func(s markdown.Section) bool { return s.Level == 1 })
	return slices.ContainsFunc(o[at+1:], func(s markdown.Section) bool { return s.Level == 1 }) && o.section("status", "decision") == ""
}

// listMarks are what opens an item without being its text: a check box, a callout, a task's state.
var listMarks = phrase(`^(\[[ x/-]\]|\[![\w-]+\][+-]?|(?-i:TODO|DOING|DONE|LATER|NOW)\b)\s*`)

// contents stands for the gist of a note without a full sentence: its first
// items or lines, else its table.
func (o outline) contents() string {
	const mostItems = 8
	var items []string
	table := ""
	for _, s := range o {
		if heading := plainHeading(s); heading == "changelog" || heading == "status" {
			continue
		}
		table = cmp.Or(table, markdown.FirstTable(s.Text))
		for _, p := range markdown.Paragraphs(s.Text) {
			text := listMarks().ReplaceAllString(p.Text, "")
			isFile := markdown.IsAttachment(text) && !strings.Contains(text, " ")
			if text == "" || isFile || strings.HasSuffix(text, ":") || !p.Nested && isMetadata().MatchString(text) {
				continue
			}
			if items = append(items, strings.TrimRight(markdown.Sentences(text)[0], ".,;。")); len(items) == mostItems {
				return strings.Join(items, "; ")
			}
		}
	}
	return cmp.Or(strings.Join(items, "; "), table)
}

// IsFolderPage is true of a file whose name says nothing without its folder's.
func IsFolderPage(file string) bool {
	name := strings.ToLower(Stem(path.Base(file)))
	return name == "readme" || name == "index" || name == "_index"
}
