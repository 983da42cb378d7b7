package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"golang.org/x/text/unicode/norm"
)

// maxLength keeps encoded data from bloating an index. A longer word is known
// by its start.
const maxLength = 80

// Normalize gives the term for a token's text: folded, and stemmed as English,
// or as Russian if it is in Cyrillic.
// A term is made of letters, digits, marks and dots, and may be empty.
func Normalize(token string) string {
	token = token[:min(len(token), maxLength)]
	if first, _ := utf8.DecodeRuneInString(token); first >= utf8.RuneSelf && unicode.Is(unicode.Cyrillic, first) {
		token = stemRussian(token)
	}
	folded := Fold(token)
	if len(folded) < 3 || asciiClass(folded[len(folded)-1]) != lower {
		return folded
	}
	stemmer := snowballstem.NewEnv(folded)
	english.Stem(stemmer)
	return stemmer.Current()
}

// stemRussian comes before folding, which takes the breve off the "й" of many endings.
func stemRussian(word string) string {
	word = strings.ReplaceAll(norm.NFC.String(strings.ToLower(word)), "ё", "е")
	// A stem can look like an ending: once gives "пар" for "паром", but "паром" for "паромы".
	for range 2 {
		stemmer := snowballstem.NewEnv(word)
		russian.Stem(stemmer)
		word = stemmer.Current()
	}
	return word
}

// Fold drops what people do not type alike: case, accents, the joints of a
// compound and zeros that lead a number. One dot stays between numbers, so that
// 1.23 is not 12.3.
func Fold(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		text = norm.NFKD.String(text)
	}
	folded := make([]byte, 0, len(text))
	inWord := false
	for i, r := range text {
		switch {
		case r >= 0x300 && r <= 0x36f, r >= 0xfe00 && r <= 0xfe0f: // accents, variation selectors
		case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
			inWord = false
		case !inWord && r == '0' && i+1 < len(text) && asciiClass(text[i+1]) == digit:
		default:
			if !inWord && unicode.IsDigit(r) && len(folded) > 0 && asciiClass(folded[len(folded)-1]) == digit {
				folded = append(folded, '.')
			}
			folded, inWord = appendLetter(folded, unicode.ToLower(r)), true
		}
	}
	return string(folded)
}

// appendLetter spells out the letters that Unicode does not decompose.
func appendLetter(folded []byte, r rune) []byte {
	switch r {
	case 'ß':
		return append(folded, "ss"...)
	case 'æ':
		return append(folded, "ae"...)
	case 'œ':
		return append(folded, "oe"...)
	case 'ø':
		r = 'o'
	case 'ł':
		r = 'l'
	case 'đ':
		r = 'd'
	case 'ı':
		r = 'i'
	case 'ς':
		r = 'σ'
	}
	return utf8.AppendRune(folded, r)
}

const commonWords = " a about an and any are as at be been being but by can could d did do does doing for from had has have having" +
	" he her here him his how i if in into is it its ll m me my of on or our re s shall she should so t than that the their them" +
	" then there these they this those to us ve was we were what when where whether which who whom whose why will with would you your "

// IsCommon reports whether a word only holds an English sentence or question together.
func IsCommon(word string) bool {
	return len(word) <= len("whether") && strings.Contains(commonWords, " "+strings.ToLower(word)+" ")
}
