// Package invisible removes the characters that a model or a terminal acts on but
// a person does not see: controls, escape sequences, zero-width and bidi
// characters, Unicode tags and stray variation selectors. The joiners and
// selectors that emoji and some scripts need are kept.
package invisible

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Remove returns text without its hidden characters. Tabs, "\n" and "\r\n"
// stay, a lone "\r" becomes "\n", Unicode line separators become spaces, and bytes
// that are not UTF-8 become U+FFFD. Clean text is returned without a copy.
func Remove(text string) string {
	var out strings.Builder
	copied := 0
	last := ' '
	for i := 0; i < len(text); {
		if c := text[i]; c-' ' < 0x7f-' ' || c == '\n' || c == '\t' {
			last = rune(c)
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == blackFlag {
			size += regionTags(text[i+size:])
		}
		invalid := r == utf8.RuneError && size == 1
		if !invalid && visible(last, r, text[i+size:]) {
			last = r
			i += size
			continue
		}
		out.WriteString(text[copied:i])
		switch {
		case invalid:
			last = r
			out.WriteRune(r)
		case r == '\u2028' || r == '\u2029':
			last = ' '
			out.WriteByte(' ')
		case r == '\r' && !strings.HasPrefix(text[i+size:], "\r\n"):
			last = '\n'
			out.WriteByte('\n')
		case r == escape:
			size += escapeSequence(text[i+size:])
		}
		i += size
		copied = i
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// RemoveBytes is [Remove] for a file. One that is clean is returned as it is,
// and so is one in another encoding, which cleaning would garble.
func RemoveBytes(data []byte) []byte {
	text := string(data)
	if clean := Remove(text); clean != text && utf8.Valid(data) {
		return []byte(clean)
	}
	return data
}

// OneLine is [Remove] for a name or a summary: each run of white space,
// line breaks included, becomes one space.
func OneLine(text string) string {
	return strings.Join(strings.Fields(Remove(text)), " ")
}

const (
	escape    = '\x1b'
	nonJoiner = '\u200c'
	joiner    = '\u200d'
	textStyle = '\ufe0e'
	emojiForm = '\ufe0f'
	keycap    = "\u20e3"
	blackFlag = '\U0001f3f4'
)

// visible decides on r from the last character kept and the text that follows.
func visible(last, r rune, rest string) bool {
	switch {
	case r == '\r':
		return strings.HasPrefix(rest, "\n")
	case r < 0xa0:
		return false
	case r < 0x34f:
		return r != '\u00ad'
	case r == joiner || r == nonJoiner:
		next, _ := utf8.DecodeRuneInString(rest)
		return joinsLetters(last, next) || r == joiner && (isSymbol(last) || last == emojiForm) && isSymbol(next)
	case unicode.Is(unicode.Variation_Selector, r):
		return selectsVariant(last, r, rest)
	case r == '\u2028' || r == '\u2029' || r == '\ufffe' || r == '\uffff':
		return false
	case unicode.Is(unicode.Cf, r):
		return unicode.Is(unicode.Prepended_Concatenation_Mark, r)
	}
	return !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}

// joinsLetters is true where a joiner changes spelling: in the Arabic and
// Indic families of scripts, also when a suffix follows a Latin word.
func joinsLetters(last, next rune) bool {
	shaped := func(r rune) bool { return r >= 0x620 && r <= 0x109f || r >= 0x1780 && r <= 0x18af }
	return shaped(last) || (unicode.IsLetter(last) || unicode.IsDigit(last)) && shaped(next) && unicode.IsLetter(next) &&
		!unicode.Is(unicode.Other_Default_Ignorable_Code_Point, next)
}

func selectsVariant(base, selector rune, rest string) bool {
	switch {
	case selector == emojiForm || selector == textStyle:
		return isSymbol(base) || strings.ContainsRune("0123456789#*", base) && strings.HasPrefix(rest, keycap)
	case selector < 0x1810:
		return unicode.Is(unicode.Mongolian, base) && unicode.IsLetter(base)
	}
	return unicode.Is(unicode.Han, base)
}

// isSymbol covers every emoji, also those newer than Go's Unicode tables.
func isSymbol(r rune) bool {
	return r >= 0x1f000 && r <= 0x1faff || r > 0x7f && unicode.IsSymbol(r) || strings.ContainsRune("‼⁉ℹ〰〽", r)
}

// regionTags is the length of the tag characters that turn a black flag into
// that of England, Scotland or Wales. Any other tag sequence is hidden text.
func regionTags(rest string) int {
	const gb, end = "\U000e0067\U000e0062", "\U000e007f"
	for _, tags := range [...]string{
		gb + "\U000e0065\U000e006e\U000e0067" + end,
		gb + "\U000e0073\U000e0063\U000e0074" + end,
		gb + "\U000e0077\U000e006c\U000e0073" + end,
	} {
		if strings.HasPrefix(rest, tags) {
			return len(tags)
		}
	}
	return 0
}

// escapeSequence is the length of what follows ESC in a complete sequence.
// Of an unfinished one only the ESC goes, so that it cannot swallow text.
func escapeSequence(rest string) int {
	if rest == "" {
		return 0
	}
	switch rest[0] {
	case '[':
		tail := strings.TrimLeft(rest[1:], "0123456789:;<=>?")
		if tail != "" && tail[0] >= '@' && tail[0] <= '~' {
			return len(rest) - len(tail) + 1
		}
	case ']', 'P', 'X', '^', '_':
		end := strings.IndexAny(rest, "\a\x1b\n")
		if end >= 0 && rest[end] == '\a' {
			return end + 1
		}
		if end >= 0 && strings.HasPrefix(rest[end:], "\x1b\\") {
			return end + 2
		}
	case '(':
		if strings.HasPrefix(rest, "(B") {
			return 2
		}
	}
	return 0
}
