package search

import (
	"strings"
	"unicode/utf8"

	"gitctx/plumbing/text/markdown"
)

const (
	snippetWords = 24
	snippetBytes = 240
)

// Excerpt gives the heading above the page's best passage, and a line of text
// from it. If only the frontmatter matches, they come from the start of the page.
func (r *Ranking) Excerpt(body string) (heading, snippet string) {
	body = markdown.StripComments(body)
	passage, _ := r.bestPassage(r.matches(body), passageWords)
	passage, _ = r.bestPassage(passage, snippetWords)
	var from, middle, to int
	if len(passage) > 0 {
		from, middle, to = passage[0].Start, passage[len(passage)/2].Start, passage[len(passage)-1].End
	}
	sections := markdown.Sections(body)
	for i, section := range sections {
		text := section.Text
		if section.Level > 0 {
			_, text, _ = strings.Cut(text, "\n")
		}
		if i+1 == len(sections) || middle < len(section.Text) && strings.TrimSpace(text) != "" {
			skipped := len(section.Text) - len(text)
			return section.Heading, around(text, from-skipped, to-skipped)
		}
		from, middle, to = from-len(section.Text), middle-len(section.Text), to-len(section.Text)
	}
	return "", ""
}

// around cuts one line out of text, with text[from:to] in the middle if it fits.
func around(text string, from, to int) string {
	from = max(from, 0)
	start := from - max(snippetBytes-(to-from), 0)/2
	start = max(min(start, len(text)-snippetBytes), 0)
	end := min(start+snippetBytes, len(text))
	before, after := "", ""
	if start > 0 {
		before = "…"
		if space := strings.IndexAny(text[start-1:min(max(from, start), end)], " \n"); space >= 0 {
			start += space
		}
	}
	if end < len(text) {
		after = "…"
		if space := strings.LastIndexAny(text[start:end+1], " \n"); space > snippetBytes/2 {
			end = start + space
		}
	}
	for start < end && !utf8.RuneStart(text[start]) {
		start++
	}
	for end > start && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return before + strings.Join(strings.Fields(text[start:end]), " ") + after
}
