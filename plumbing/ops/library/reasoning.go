package library

import (
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/document"
	"gitctx/plumbing/source"
	"gitctx/plumbing/text/markdown"
)

const (
	maxRejected   = 5
	maxSources    = 3
	longestReason = 400 // characters
)

// Reasoning is what a reader of the code most needs from a page.
type Reasoning struct {
	Conclusion string   `json:"conclusion"`
	Rejected   []string `json:"rejected"`
	// Sources are the pages that Rejected draws on.
	Sources []page.Ref `json:"-"`
}

// Explain reads a page's conclusion, and the alternatives that it or its
// sources ruled out. A page that cannot be read has none, and one that the server
// has changed has only the newer conclusion.
func (l *Library) Explain(e Entry) Reasoning {
	if e.Drift != nil {
		return Reasoning{Conclusion: e.Drift.Summary}
	}
	from := l.sources[slices.IndexFunc(l.sources, func(s *source.Source) bool { return s.Name == e.Source })]
	p, ok := load(from, e.Ref)
	if !ok {
		return Reasoning{}
	}
	sections := markdown.Sections(p.Body)
	r := Reasoning{Conclusion: p.Abstract(), Rejected: rejectedIn(sections, p.Summary)}
	if decision := paragraphsUnder(sections, "decision", "conclusion"); p.Summary == "" && len(decision) > 0 {
		r.Conclusion = decision[0]
	}
	r.Conclusion = markdown.Shorten(r.Conclusion, longestReason)
	// The latest sources are listed last.
	for _, slug := range slices.Backward(p.Sources[max(len(p.Sources)-maxSources, 0):]) {
		ref, _ := from.Find(slug, page.Source)
		if source, ok := load(from, ref); ok {
			r.Sources = append(r.Sources, ref)
			r.Rejected = append(r.Rejected, rejectedIn(markdown.Sections(source.Body), p.Summary)...)
		}
	}
	var distinct []string
	for _, reason := range r.Rejected {
		if reason = markdown.Shorten(reason, longestReason); len(distinct) < maxRejected && !slices.Contains(distinct, reason) {
			distinct = append(distinct, reason)
		}
	}
	r.Rejected = distinct
	return r
}

// load gives a page as a model may see it.
func load(from *source.Source, ref page.Ref) (*page.Page, bool) {
	if ref == (page.Ref{}) {
		return nil, false
	}
	p, err := from.Files.Page(ref)
	if err != nil {
		return nil, false
	}
	p.StripComments()
	return p, true
}

// rejectedIn prefers a section about alternatives, then what the reasoning says of them.
func rejectedIn(sections []markdown.Section, summary string) []string {
	if options, listed := document.Rejected(sections, summary); listed {
		return options
	}
	var said []string
	for _, paragraph := range paragraphsUnder(sections, "reasoning", "rationale") {
		// The cause tends to follow the sentence that rejects, so the rest of the paragraph stays.
		sentences := markdown.Sentences(paragraph)
		if i := slices.IndexFunc(sentences, rejects); i >= 0 {
			if i > 0 && strings.HasPrefix(sentences[i], "Rejected because") {
				i--
			}
			said = append(said, strings.Join(sentences[i:], " "))
		}
	}
	return said
}

func rejects(sentence string) bool {
	return containsAny(sentence, "reject", "ruled out", "rule out", "decided against", "considered", "weighed",
		"instead of", "rather than", "alternative", "tried", "discarded", "abandoned")
}

// paragraphsUnder gives the prose and list items under headings with one of
// the words. A subsection, as ADRs have one for each option, is one item.
func paragraphsUnder(sections []markdown.Section, words ...string) []string {
	var found []string
	inside := 0 // the level of the matching heading
	for _, s := range sections {
		if s.Level <= inside {
			inside = 0
		}
		if inside == 0 && !containsAny(s.Heading, words...) {
			continue
		}
		paragraphs := markdown.Paragraphs(s.Text)
		switch {
		case inside > 0 && len(paragraphs) > 0:
			found = append(found, s.Heading+": "+paragraphs[0].Text)
		case inside == 0:
			for _, paragraph := range paragraphs {
				found = append(found, paragraph.Text)
			}
			if s.Level > 1 { // a title has the whole page under it
				inside = s.Level
			}
		}
	}
	return found
}

func containsAny(text string, words ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
