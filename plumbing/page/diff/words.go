package diff

import (
	"strings"
	"unicode"
)

// Alike is the likeness from which one text counts as a revision of another.
const Alike = 0.5

// Words is the distinct words of a text.
type Words map[string]struct{}

// WordsOf ignores case and punctuation. A Han character counts as a word.
func WordsOf(text string) Words {
	words := Words{}
	separates := func(r rune) bool {
		if unicode.Is(unicode.Han, r) {
			words[string(r)] = struct{}{}
			return true
		}
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), separates) {
		words[word] = struct{}{}
	}
	return words
}

// Reworded reports whether one text counts as a revision of the other.
func Reworded(a, b string) bool { return WordsOf(a).Likeness(WordsOf(b)) >= Alike }

// Likeness is the share of their words that two texts have in common, 0 to 1.
func (w Words) Likeness(other Words) float64 {
	if len(w) > len(other) {
		w, other = other, w
	}
	shared := 0
	for word := range w {
		if _, ok := other[word]; ok {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(w)+len(other)))
}
