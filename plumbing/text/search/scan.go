package search

import (
	"unicode"
	"unicode/utf8"
)

// Kind says how a token relates to its neighbours.
type Kind uint8

const (
	// Word is a piece of text that is not split further.
	Word Kind = iota
	// Compound spans words that were already reported: parseConfig,
	// retry_policy, DEC-0054, v1.2.3, billing/trial.go.
	Compound
	// Pair spans two characters of a script that is written without spaces,
	// where each character is a Word.
	Pair
)

// Token is text[Start:End].
type Token struct {
	Start, End int
	Kind       Kind
}

// The joints between words, from the tightest to the loosest. Each run of words
// that is held together by one joint or tighter ones is a compound.
const (
	caseJoint = iota // parseConfig
	nameJoint        // retry_policy, DEC-0054
	dotJoint         // trial.go, std::vector
	pathJoint        // billing/trial.go
	noJoint
)

// Scan calls visit for each token of text, in order of their ends.
func Scan(text string, visit func(Token)) {
	var (
		starts   [noJoint]int // where the open compound of each level starts
		previous Token
		joint    = noJoint // between previous and the next word
	)
	for at := 0; at < len(text); {
		if text[at] == ' ' {
			at++
			continue
		}
		class, size := classAt(text, at)
		switch class {
		case other, mark:
			at += size
			continue
		case unspaced:
			at = scanUnspaced(text, at, visit)
			continue
		}
		word := Token{Start: at, End: wordEnd(text, at)}
		visit(word)
		for level := range joint {
			starts[level] = word.Start
		}
		var next int
		next, at = jointAt(text, word.End)
		// A numbered name counts inside a longer one: adr-042 in adr-042-state-sync.
		if joint == nameJoint && class == digit && (next <= nameJoint || starts[nameJoint] != previous.Start) {
			visit(Token{Start: previous.Start, End: word.End, Kind: Compound})
		}
		inner := word.Start
		for _, start := range starts[:next] {
			if start != inner {
				visit(Token{Start: start, End: word.End, Kind: Compound})
				inner = start
			}
		}
		previous, joint = word, next
	}
}

// wordEnd ends a word where letters end, or where their case starts a new one.
func wordEnd(text string, at int) int {
	last, capitals := other, 0
	for at < len(text) {
		if asciiClass(text[at]) == lower { // nearly every character
			last, at = lower, at+1
			continue
		}
		class, size := classAt(text, at)
		switch class {
		case other, unspaced:
			return at
		case upper:
			if last == lower || capitals > 1 && startsLowerWord(text, at+size) || last == digit && startsLowerWord(text, at+size) {
				return at
			}
			capitals++
		}
		if class != mark {
			last = class
		}
		at += size
	}
	return at
}

// startsLowerWord tells HTTPServer from URLs and IPv6.
func startsLowerWord(text string, at int) bool {
	return at+1 < len(text) && asciiClass(text[at]) == lower && asciiClass(text[at+1]) == lower
}

// jointAt gives the joint that follows a word, and where to go on reading.
func jointAt(text string, end int) (joint, next int) {
	for next = end; next < len(text) && next <= end+2; next++ {
		switch text[next] {
		case ' ':
			return noJoint, next
		case '_', '-':
			joint = max(joint, nameJoint)
		case '.', ':':
			joint = max(joint, dotJoint)
		case '/', '\\':
			joint = pathJoint
		default:
			if class, _ := classAt(text, next); class == lower || class == upper || class == digit {
				return joint, next
			}
			return noJoint, next
		}
	}
	return noJoint, next
}

func scanUnspaced(text string, at int, visit func(Token)) int {
	previous := -1
	for at < len(text) {
		class, size := classAt(text, at)
		if class != unspaced {
			break
		}
		start := at
		for at += size; at < len(text); at += size {
			if class, size = classAt(text, at); class != mark {
				break
			}
		}
		visit(Token{Start: start, End: at})
		if previous >= 0 {
			visit(Token{Start: previous, End: at, Kind: Pair})
		}
		previous = start
	}
	return at
}

type class uint8

const (
	other class = iota
	lower       // also letters that have no case
	upper
	digit
	mark
	unspaced
)

func classAt(text string, at int) (class, int) {
	if b := text[at]; b < utf8.RuneSelf {
		return asciiClass(b), 1
	}
	return wideClass(text[at:])
}

func asciiClass(b byte) class {
	switch {
	case b-'a' < 26:
		return lower
	case b-'A' < 26:
		return upper
	case b-'0' < 10:
		return digit
	}
	return other
}

func wideClass(text string) (class, int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case unicode.IsMark(r), r == 'ﾞ', r == 'ﾟ':
		return mark, size
	case unicode.IsDigit(r):
		return digit, size
	case !unicode.IsLetter(r):
		return other, size
	case unicode.IsUpper(r):
		return upper, size
	case r == 'ー', r == 'ｰ', unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced, size
	}
	return lower, size
}
