package markdown

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const maxSentence = 200

// FirstSentence gives the opening sentence of body as one line of plain text,
// at most 200 characters. A body with no paragraph gives its first list item,
// else its first table or heading. Only the start of the body is read.
func FirstSentence(body string) string {
	const glance, most = 1 << 10, 1 << 14 // bytes
	if mayHaveComments(body[:min(most, len(body))]) {
		body = StripComments(body) // before it is cut, which could leave one open
	}
	sentence, certain := openingOf(body, glance)
	if !certain {
		sentence, _ = openingOf(body, most)
	}
	return Shorten(sentence, maxSentence)
}

// openingOf reads size bytes of body, and is certain if more would change nothing.
func openingOf(body string, size int) (sentence string, certain bool) {
	head, whole := body[:min(size, len(body))], size >= len(body)
	var item, table, heading string
	for _, b := range parseBlocks(head) {
		if b.kind != proseBlock && b.kind != headingBlock {
			continue
		}
		if isTable(head[b.Start:b.End]) {
			table = cmp.Or(table, tableLine(head[b.Start:b.End]))
			continue
		}
		text := Plain(head[b.Start:b.End])
		switch sentences := Sentences(text); {
		case len(sentences) == 0:
		case b.kind == headingBlock:
			heading = cmp.Or(heading, text)
		case b.nested:
			item = cmp.Or(item, sentences[0])
		default:
			return sentences[0], whole || len(sentences) > 1 || b.End < len(head)-1
		}
	}
	return cmp.Or(item, table, heading), whole
}

// Paragraph is running text, as one line without its markup.
type Paragraph struct {
	Text   string
	Nested bool // in a list or a quotation
}

// Paragraphs gives the prose of body, without headings, tables, code and HTML.
func Paragraphs(body string) []Paragraph {
	body = StripComments(body)
	var paragraphs []Paragraph
	for _, b := range parseBlocks(body) {
		if b.kind != proseBlock || isTable(body[b.Start:b.End]) {
			continue
		}
		// An item that was copied from a web page may have a no-break space after its dash.
		raw, isItem := strings.CutPrefix(body[b.Start:b.End], "-\u00a0")
		if text := Plain(raw); text != "" {
			paragraphs = append(paragraphs, Paragraph{text, b.nested || isItem})
		}
	}
	return paragraphs
}

var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)`+([^`]+)`+" + // code
		`|^\s*\[[^\[\]]+\]:\s+\S+$|^[ >]*>|\[\^[^\[\]]+\]` + // definitions, quotation marks, footnotes
		`|\[?!\[[^\[\]]*\]\([^()]*\)(?:\]\([^()]*\))?` + // images and badges
		`|!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]` + // wiki links
		`|\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])` + // links
		`|\*\*|\B\*([^\s*][^*]*)\*\B|\b__?([^\s_][^_]*)__?\b`) // emphasis
})

// Plain gives a paragraph or a heading as one line, without its markup.
func Plain(text string) string {
	if strings.ContainsAny(text, "`[*_>") {
		text = strings.ReplaceAll(markup().ReplaceAllString(text, "$1$2$3$4$5"), "`", "")
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " ")
}

// Sentences splits one line of plain text into its sentences.
func Sentences(text string) []string {
	var sentences []string
	start := 0
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		if r == '。' || r == '！' || r == '？' || (r == '.' || r == '!' || r == '?') && endsSentence(text[start:i], text[end:]) {
			sentences = append(sentences, strings.TrimSpace(text[start:end]))
			start = end
		}
	}
	if rest := strings.TrimSpace(text[start:]); rest != "" {
		sentences = append(sentences, rest)
	}
	return sentences
}

func endsSentence(before, after string) bool {
	if !strings.HasPrefix(after, " ") {
		return false
	}
	word := strings.ToLower(before[strings.LastIndexAny(before, " (")+1:])
	if next, _ := utf8.DecodeRuneInString(after[1:]); word == "etc" {
		return unicode.IsUpper(next)
	}
	return !slices.Contains([]string{"e.g", "i.e", "eg", "ie", "vs", "cf", "al", "approx", "dr", "mr", "mrs"}, word)
}

// Shorten cuts text to at most limit characters, between words where it can,
// and ends it with "…" if anything was cut.
func Shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	end := 0
	for range limit - 1 {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	if space := strings.LastIndexByte(text[:end+1], ' '); space > end/2 {
		end = space
	}
	return strings.TrimRight(text[:end], " ,;:") + "…"
}
