package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/markdown"
)

const originalType = page.OriginalPrefix + "type"

// guessType goes by the document's own word, else by its folders, else by
// whether it compares options.
func (d *document) guessType() page.Type {
	folders := strings.Split(path.Dir(d.file), "/")
	slices.Reverse(folders)
	for _, word := range append([]string{first(d.page, originalType)}, folders...) {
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
	for _, s := range d.outline {
		if heading := plainHeading(s); strings.Contains(heading, "alternative") || strings.Contains(heading, "considered options") {
			return page.Analysis
		}
	}
	return page.Concept
}

// describe fills in the metadata that the document's frontmatter lacks.
func (d *document) describe(from place, history past) {
	p := d.page
	p.Author = cmp.Or(p.Author, first(p, "authors", "deciders"), markdown.Plain(d.outline.labelled("author", "authors", "deciders")), history.author)
	p.Created = firstTime(p.Created, history.created, first(p, "date"), first(p, "decision_date"), d.outline.labelled("date"))
	p.Updated = firstTime(p.Updated, history.updated, first(p, "modified"), first(p, "lastmod"), first(p, "last_modified"))
	if p.Created.IsZero() {
		p.Created = p.Updated
	}
	if p.Updated.Before(p.Created) {
		p.Updated = p.Created
	}
	status := d.status()
	p.Summary = cmp.Or(p.Summary, d.summary(status))
	p.Tags = page.NormalizeTags(slices.Concat(p.Tags, p.Values("tag"), p.Values("keywords"), hashTags(d.outline.lead())))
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

func firstTime(given, fallback time.Time, written ...string) time.Time {
	if !given.IsZero() {
		return given
	}
	for _, text := range written {
		if t, ok := page.ParseTime(text); ok {
			return t
		}
	}
	return fallback
}

// hashTags reads the lines that hold nothing but #tags.
func hashTags(text string) []string {
	var tags []string
	for _, paragraph := range markdown.Paragraphs(text) {
		fields := strings.Fields(paragraph.Text)
		if !slices.ContainsFunc(fields, func(w string) bool { return w[0] != '#' || strings.TrimFunc(w, notLetter) == "" }) {
			tags = append(tags, fields...)
		}
	}
	return tags
}

// statusText is where the document says how its decision stands.
func (d *document) statusText() string {
	return cmp.Or(first(d.page, "status"), d.outline.labelled("status"), d.outline.section("status"))
}

// status is one word, since a rejected proposal must never read as a decision.
func (d *document) status() string {
	paragraphs := markdown.Paragraphs(d.statusText())
	// Templates leave their advice in quotations, and list the choices with bars.
	at := max(0, slices.IndexFunc(paragraphs, func(p markdown.Paragraph) bool { return !p.Nested }))
	if len(paragraphs) == 0 || strings.Contains(paragraphs[at].Text, "|") {
		return ""
	}
	said := strings.FieldsFunc(strings.ToLower(paragraphs[at].Text), notLetter)
	if len(said) == 0 || !slices.Contains([]string{
		"accepted", "approved", "implemented", "proposed", "draft", "pending", "postponed",
		"rejected", "declined", "withdrawn", "abandoned", "reverted", "deprecated", "superseded",
	}, said[0]) {
		return ""
	}
	return said[0]
}

// linkSuccessors turns "Superseded by [link]" and "Supersedes [link]" in a
// status into the successor's "supersedes".
func linkSuccessors(documents []*document, links *linker) {
	byRef := lists.ByKey(documents, func(d *document) page.Ref { return d.page.Ref })
	for _, d := range documents {
		for line := range strings.Lines(d.statusText()) {
			for _, link := range markdown.Links(line) {
				ref, ok := links.resolve(d, link.Path(), link.Wiki)
				if !ok || link.Path() == "" || ref == d.page.Ref {
					continue
				}
				switch said := strings.ToLower(strings.TrimLeftFunc(line, notLetter)); {
				case strings.HasPrefix(said, "superseded by") && byRef[ref] != nil:
					byRef[ref].page.Supersedes = append(byRef[ref].page.Supersedes, string(d.page.Slug))
				case strings.HasPrefix(said, "supersedes"):
					d.page.Supersedes = append(d.page.Supersedes, string(ref.Slug))
				}
			}
		}
	}
}
