package document

import (
	"cmp"
	"math"
	"regexp"
	"strings"
	"sync"

	"gitctx/plumbing/text/markdown"
	"gitctx/plumbing/text/search"
)

const (
	maxSummary  = 240
	minSentence = 40 // bytes; a shorter one takes the next along
)

// Summary is "Title (status): gist". Pages have no title, so it is kept here.
func (d *Document) Summary() string {
	title, status := d.Title(), d.Status()
	gist := cmp.Or(markdown.Plain(d.Page.Text("summary", "description", "abstract", "tldr", "verdict")), d.Decision())
	summary := markdown.Shorten(title, maxSummary/2)
	if status != "" {
		summary += " (" + status + ")"
	} else if len(gist) > len(title) && strings.Contains(strings.ToLower(gist[:min(len(gist), len(title)+len("The "))]), strings.ToLower(title)) {
		return markdown.Shorten(gist, maxSummary)
	}
	if gist == "" {
		return summary
	}
	return markdown.Shorten(summary+" — "+gist, maxSummary)
}

// Decision is the option that was chosen, else the sentence that best says what the document concludes.
func (d *Document) Decision() string {
	if chosen := d.outline.chosenOption(); chosen != "" {
		return chosen
	}
	// A decision may be no sentence, but a name above its reasons.
	if said := markdown.Paragraphs(d.outline.decisionText()); len(said) > 1 && !said[0].Nested && said[1].Nested &&
		len(said[0].Text) < minSentence && !strings.ContainsAny(said[0].Text, ".:") {
		return withItems(said[0].Text+":", said[1:])
	}
	return cmp.Or(d.outline.gist(d.Title()), d.outline.contents())
}

// The phrases that make a sentence a better or a worse summary.
var (
	statesPurpose = phrase(`\b(this (adr|rfc|document|proposal|doc)\b.{0,20}\b` +
		`(propos|describ|outlin|introduc|discuss|explor|aim|present|defin|specif|attempt|captur|document|detail|provid|is to)` +
		`|(we|i) (propose|chose)\b|decided|chosen option|the (decision|proposal) (is|was))`)
	needsContext = phrase(`^(it|its|they|these|those|that|first|then|also|however|but|note|where|todo|currently|at present|previously|recently|in the (past|current)|for example|this (is|would|will|allows|means))\b` +
		`|\b(above|below|(next|previous|following) section|end of this)\b|\?$`)
	// isMetadata matches "Date: 2024-05-01", "Type: tool URL: ..." and "Home | Index".
	isMetadata = phrase(`^((date|status|authors?|deciders|tags|navigation|related|sources?|see also|question):` +
		`|[\w ]{1,20}: (.*[^.:]|.*\w: http.*)$|[#{<]|[^|]{1,80} \| )`)
)

func phrase(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) })
}

// gist is the sentence that best says what the document concludes: one that
// comes early in a telling section, stands alone and is on the title's subject.
func (o outline) gist(title string) string {
	const perSection = 12
	subject := words(title)
	best, bestScore := "", math.Inf(-1)
	read := map[string]bool{}
	for _, section := range [...]struct {
		text  string
		score float64
	}{
		{o.section("summary", "tl;dr", "tldr", "abstract", "answer"), 4},
		{cmp.Or(o.section("decision outcome", "decision"), o.decisionText(), o.section("proposal", "proposed solution", "solution", "what")), 3},
		{o.lead(), 3},
		{o.section("context", "context and problem statement", "background", "motivation", "introduction", "overview"), 0.5},
		{o.firstProse(), 0},
	} {
		if read[section.text] {
			continue
		}
		read[section.text] = true
		sentences := statements(section.text)
		for i, sentence := range sentences[:min(len(sentences), perSection)] {
			if score := section.score - math.Sqrt(float64(i)) + merit(sentence, subject); score > bestScore {
				best, bestScore = sentence, score
			}
		}
	}
	return best
}

func merit(sentence string, subject map[string]bool) float64 {
	shared := 0.0
	for word := range words(sentence) {
		if subject[word] {
			shared++
		}
	}
	score := min(shared, 2) * 0.45
	if statesPurpose().MatchString(sentence) {
		score += 2.5
	}
	if needsContext().MatchString(sentence) {
		score -= 3
	}
	return score
}

// words gives the stems of the telling words of text.
func words(text string) map[string]bool {
	stems := map[string]bool{}
	search.Scan(text, func(t search.Token) {
		if word := text[t.Start:t.End]; t.Kind == search.Word && !search.IsCommon(word) {
			stems[search.Normalize(word)] = true
		}
	})
	return stems
}

// firstProse is the first section with a sentence about the subject.
func (o outline) firstProse() string {
	for _, s := range o {
		if heading := plainHeading(s); heading != "changelog" && heading != "status" && len(statements(s.Text)) > 0 {
			return s.Text
		}
	}
	return ""
}

// statements gives the opening sentences of text that can stand alone. One
// that introduces a list takes its items along.
func statements(text string) []string {
	const readBytes = 16 << 10
	var found []string
	paragraphs := markdown.Paragraphs(text[:min(len(text), readBytes)])
	for i, paragraph := range paragraphs {
		if paragraph.Nested || isMetadata().MatchString(paragraph.Text) {
			continue
		}
		sentence := ""
		for _, next := range markdown.Sentences(paragraph.Text) {
			if sentence = strings.TrimSpace(sentence + " " + next); strings.HasSuffix(sentence, ":") {
				sentence = withItems(sentence, paragraphs[i+1:])
			}
			if len(sentence) >= minSentence {
				found, sentence = append(found, sentence), ""
			}
		}
		if strings.Count(sentence, " ") >= 2 && (strings.HasSuffix(sentence, ".") || len(paragraphs) == 1) {
			found = append(found, sentence)
		}
	}
	return found
}

// withItems gives "" when what follows the colon is no list, but code or a table.
func withItems(opening string, following []markdown.Paragraph) string {
	var items []string
	for _, p := range following {
		if !p.Nested || len(items) == 5 {
			break
		}
		items = append(items, strings.TrimRight(markdown.Sentences(p.Text)[0], ".,;:"))
	}
	if len(items) == 0 {
		return ""
	}
	return opening + " " + strings.Join(items, "; ") + "."
}
