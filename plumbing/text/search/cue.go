package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gitctx/plumbing/text/invisible"
	"gitctx/plumbing/text/markdown"
)

// Of a long text, a cue takes the start, which says what it is about, and the
// end, where a log has its error. Run `make eval-recall` after changing any number here.
const (
	cueHeadBytes = 10 << 10
	cueTailBytes = 2 << 10
	maxCueTerms  = 40
	// The rest of a long path tells of someone's machine.
	pathSegments = 3

	// A term of less rarity is not worth looking up.
	minRarity = 1.5
	// The opening is the first line that has a word of topicRarity, and those before it.
	topicRarity   = 3.5
	maxTitleWords = 40
	bodyWeight    = 0.5
	numberWeight  = 0.4 // also of a single letter
)

// places are where a text has a term. People say what they want before or after what they paste.
type places uint8

const (
	anywhere places = 1 << iota
	opening
	closing
)

// cueTerm is one distinct term of a text.
type cueTerm struct {
	text, typed string
	count       int
	compound    bool
	places      places
	rarity      float64 // outside the store
}

// emphasis is how much the text makes of a term.
func (t *cueTerm) emphasis() float64 {
	emphasis := 1 + math.Log(float64(t.count))/2
	if t.places&(opening|closing) == 0 {
		emphasis *= bodyWeight
	}
	if t.compound {
		emphasis *= compoundWeight
	}
	if len(t.text) == 1 || t.text[0]-'0' < 10 {
		emphasis *= numberWeight
	}
	return emphasis
}

// Cue is a text that nobody wrote as a query: a prompt, a bug report, an error.
type Cue struct {
	terms []cueTerm // those that are worth anything, the most telling first
}

// Empty reports that the text says too little to look anything up, as "thanks" does.
func (c Cue) Empty() bool {
	return len(c.terms) == 0 || len(c.terms) == 1 && c.terms[0].rarity < topicRarity
}

// NewCue takes a text of any length.
func NewCue(text string) Cue {
	if len(text) > cueHeadBytes+cueTailBytes {
		text = strings.ToValidUTF8(text[:cueHeadBytes]+"\n"+text[len(text)-cueTailBytes:], " ")
	}
	// What is in comments is an issue's template, not its report.
	text = strings.TrimSpace(shortenPaths(markdown.StripComments(invisible.Remove(text))))
	found := slices.DeleteFunc(tally(text, closingStart(text)), func(t cueTerm) bool { return t.rarity <= minRarity })
	slices.SortStableFunc(found, func(a, b cueTerm) int { return cmp.Compare(b.emphasis()*b.rarity, a.emphasis()*a.rarity) })
	return Cue{found}
}

// shortenPaths keeps the last segments of each long path or address.
func shortenPaths(text string) string {
	isSlash := func(r rune) bool { return r == '/' || r == '\\' }
	var short strings.Builder
	for line := range strings.Lines(text) {
		for piece := range strings.FieldsSeq(line) {
			if strings.Count(piece, "/")+strings.Count(piece, `\`) > pathSegments {
				segments := strings.FieldsFunc(piece, isSlash)
				piece = strings.Join(segments[max(len(segments)-pathSegments, 0):], "/")
			}
			short.WriteString(piece)
			short.WriteByte(' ')
		}
		short.WriteByte('\n')
	}
	return short.String()
}

// closingStart finds a last line that is a short sentence, and gives the text's length if there is none.
func closingStart(text string) int {
	start := strings.LastIndexByte(text, '\n') + 1
	words := strings.Fields(text[start:])
	if start == 0 || len(words) > maxTitleWords/2 || !slices.ContainsFunc(words, isFiller) {
		return len(text)
	}
	return start
}

// tally gives a text's distinct terms, in the order that they first appear.
func tally(text string, closingStart int) []cueTerm {
	var (
		vocabulary  Vocabulary
		found       []cueTerm
		words, read int
		here        = anywhere | opening
		namesATopic bool
	)
	Scan(text, func(t Token) {
		typed := text[t.Start:t.End]
		if t.Kind == Word {
			if words++; here&opening != 0 && (words > maxTitleWords || namesATopic && strings.Contains(text[read:t.Start], "\n")) {
				here = anywhere
			}
			if read = t.End; t.Start >= closingStart {
				here |= closing
			}
			if isFiller(typed) {
				return
			}
		}
		number := int(vocabulary.Number(typed))
		if number == len(found) {
			term := vocabulary.Term(int32(number))
			found = append(found, cueTerm{text: term, typed: typed, rarity: Rarity(term)})
		}
		term := &found[number]
		term.count, term.places, term.compound = term.count+1, term.places|here, term.compound || t.Kind == Compound
		namesATopic = namesATopic || term.rarity >= topicRarity
	})
	return slices.DeleteFunc(found, func(t cueTerm) bool { return t.text == "" })
}
