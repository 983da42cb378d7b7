package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"gitctx/plumbing/page"
	"gitctx/plumbing/text/markdown"
)

const originalType = page.OriginalPrefix + "type"

// guessType goes by the document's own word, else by its folders, else by
// whether it compares options.
func (d *incoming) guessType() page.Type {
	folders := strings.Split(path.Dir(d.file), "/")
	slices.Reverse(folders)
	for _, word := range append([]string{d.Page.Text(originalType)}, folders...) {
		switch strings.ToLower(word) {
		case "concept", "concepts":
			return page.Concept
		case "entity", "entities":
			return page.Entity
		case "analysis", "analyses", "comparison", "comparisons":
			return page.Analysis
		case "source", "sources", "session", "sessions":
			return page.Source
		}
	}
	if d.ComparesOptions() {
		return page.Analysis
	}
	return page.Concept
}

// describe fills in the metadata that the document's frontmatter lacks.
func (d *incoming) describe(from place, history past) {
	p := d.Page
	dates := d.Dates()
	p.Author = cmp.Or(d.Authors(), history.author)
	p.Created, p.Updated = cmp.Or(dates.Created, history.created), cmp.Or(dates.Updated, history.updated)
	if p.Created.IsZero() {
		p.Created = p.Updated
	}
	if p.Updated.Before(p.Created) {
		p.Updated = p.Created
	}
	status := d.Status()
	p.Summary = cmp.Or(p.Summary, d.Summary())
	p.Tags = page.NormalizeTags(slices.Concat(p.Tags, p.Values("tag"), p.Values("keywords"), hashTags(d.Lead())))
	if len(p.Tags) == 0 {
		p.Tags = []string{path.Base(path.Dir(from.origin(d.file)))}
		if series := strings.ToLower(path.Base(d.file))[:3]; series == "adr" || series == "rfc" {
			p.Tags = append(p.Tags, series)
		}
	}
	p.Tags = page.NormalizeTags(slices.DeleteFunc(append(p.Tags, status), func(tag string) bool { return tag == "." }))
	p.Extra = slices.DeleteFunc(p.Extra, func(f page.Field) bool {
		return f.Key == originalType && f.YAML == string(p.Type) || f.Key == page.OriginalPrefix+"slug" && f.YAML == string(p.Slug)
	})
}

// hashTags reads the lines that hold nothing but #tags.
func hashTags(text string) []string {
	var tags []string
	for _, paragraph := range markdown.Paragraphs(text) {
		fields := strings.Fields(paragraph.Text)
		if !slices.ContainsFunc(fields, func(w string) bool { return w[0] != '#' || !strings.ContainsFunc(w, unicode.IsLetter) }) {
			tags = append(tags, fields...)
		}
	}
	return tags
}
