package anchor

import (
	"bytes"
	"path"
	"strings"
	"unicode/utf8"
)

// stringFill stands for every byte of a string literal, its line ends aside.
const stringFill = '"'

// mask blanks comments and fills string literals, so that a bracket or a name
// inside one counts for nothing. Lines keep their places; inString has the
// offsets of those that start inside a literal.
func (l language) mask(text []byte) (masked []byte, inString map[int]bool) {
	masked, inString = bytes.Clone(text), map[int]bool{}
	previous := byte(';') // the last byte of code
	for i := 0; i < len(text); {
		size, fill := l.commentSize(text, i), byte(' ')
		if size == 0 {
			size, fill = l.literalSize(text, i, previous), stringFill
		}
		for end := i + size; i < end; i++ {
			if text[i] != '\n' {
				masked[i] = fill
			} else if fill == stringFill {
				inString[i+1] = true
			}
		}
		if size == 0 {
			i++
		}
		if !isSpace(masked[i-1]) {
			previous = masked[i-1]
		}
	}
	return masked, inString
}

func (l language) commentSize(text []byte, i int) int {
	rest := text[i:]
	switch {
	case l.hashComments && rest[0] == '#' && (l.driver == "python" || i == 0 || isSpace(text[i-1])),
		!l.hashComments && bytes.HasPrefix(rest, []byte("//")):
		return sizeThrough(rest, 1, "\n")
	case !l.hashComments && bytes.HasPrefix(rest, []byte("/*")):
		return sizeThrough(rest, 2, "*/")
	}
	return 0
}

func (l language) literalSize(text []byte, i int, previous byte) int {
	rest := text[i:]
	switch c := rest[0]; c {
	case '"', '\'':
		if len(rest) > 2 && rest[1] == c && rest[2] == c && !l.longStrings && l.driver != scriptDriver {
			return quotedSize(rest, rest[:3], true)
		}
		if c == '"' || l.quoteStrings {
			return quotedSize(rest, rest[:1], l.longStrings)
		}
		// Not every apostrophe opens a character: Rust has lifetimes.
		if _, width := utf8.DecodeRune(rest[1:]); len(rest) > width+1 && (rest[1] == '\\' || rest[width+1] == c) {
			return quotedSize(rest, rest[:1], false)
		}
	case '`':
		if l.driver == scriptDriver {
			return templateSize(rest)
		}
		if l.driver == "golang" {
			return sizeThrough(rest, 1, "`")
		}
	case 'r':
		if l.driver == "rust" && (i == 0 || text[i-1] == 'b' || !isWordByte(text[i-1])) {
			if open := bytes.TrimLeft(rest[1:], "#"); bytes.HasPrefix(open, []byte(`"`)) {
				hashes := len(rest) - len(open) - 1
				return sizeThrough(rest, hashes+2, `"`+strings.Repeat("#", hashes))
			}
		}
	case '/':
		startsValue := strings.IndexByte("(,=:[!&|?;", previous) >= 0 ||
			bytes.HasSuffix(text[:i], []byte("return ")) || bytes.HasSuffix(text[:i], []byte("=> "))
		if l.driver == scriptDriver && startsValue {
			return patternSize(rest)
		}
	}
	return 0
}

func sizeThrough(text []byte, from int, closer string) int {
	if i := bytes.Index(text[from:], []byte(closer)); i >= 0 {
		return from + i + len(closer)
	}
	return len(text)
}

// quotedSize is 0 for a quote that its line does not close, as in JSX prose.
func quotedSize(text, quote []byte, multiline bool) int {
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
			if bytes.HasPrefix(text[i:], []byte("\r\n")) {
				i++
			}
		case text[i] == quote[0] && bytes.HasPrefix(text[i:], quote):
			return i + len(quote)
		case text[i] == '\n' && !multiline:
			if bytes.Count(text[:i], quote) > 1 {
				return i // scanning again from each escaped quote would be quadratic
			}
			return 0
		}
	}
	return len(text)
}

// templateSize measures a JavaScript template, with those nested in its ${…}.
func templateSize(text []byte) int {
	open := []byte{'`'}
	for i := 1; i < len(text); i++ {
		inText := open[len(open)-1] == '`'
		switch c := text[i]; {
		case c == '\\':
			i++
		case inText && c == '`', !inText && c == '}':
			if open = open[:len(open)-1]; len(open) == 0 {
				return i + 1
			}
		case c == '{' && (!inText || text[i-1] == '$'), c == '`':
			open = append(open, c)
		case !inText && (c == '"' || c == '\''):
			i += max(quotedSize(text[i:], text[i:i+1], false)-1, 0)
		}
	}
	return len(text)
}

// patternSize measures a JavaScript regular expression.
func patternSize(text []byte) int {
	const longest = 300
	inClass := false
	for i := 1; i < min(len(text), longest) && text[i] != '\n'; i++ {
		switch text[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = text[i] == '['
		case '/':
			if !inClass {
				return i + 1
			}
		}
	}
	return 0
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= utf8.RuneSelf
}

// language is what it takes to find where a definition starts and ends.
type language struct {
	driver       string // git's diff driver, which knows function headers
	hashComments bool   // "#" starts a comment, and "//" does not
	quoteStrings bool   // '…' is a string, not one character
	longStrings  bool   // "…" may span lines
	endKeyword   bool   // "end" closes a block
}

// scriptDriver is ours, as git has none for JavaScript and TypeScript.
const scriptDriver = "ctx-script"

func languageOf(name string) language {
	switch strings.ToLower(path.Ext(name)) {
	case ".go":
		return language{driver: "golang"}
	case ".py", ".pyi":
		return language{driver: "python", hashComments: true, quoteStrings: true}
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte":
		return language{driver: scriptDriver, quoteStrings: true}
	case ".rs":
		return language{driver: "rust", longStrings: true}
	case ".java":
		return language{driver: "java"}
	case ".kt", ".kts":
		return language{driver: "kotlin"}
	case ".cs":
		return language{driver: "csharp"}
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp":
		return language{driver: "cpp"}
	case ".php":
		return language{driver: "php", quoteStrings: true, longStrings: true}
	case ".rb", ".rake":
		return language{driver: "ruby", hashComments: true, quoteStrings: true, endKeyword: true}
	case ".ex", ".exs":
		return language{driver: "elixir", hashComments: true, quoteStrings: true, endKeyword: true}
	case ".sh", ".bash", ".zsh":
		return language{driver: "bash", hashComments: true, quoteStrings: true}
	case ".pl", ".pm":
		return language{driver: "perl", hashComments: true, quoteStrings: true}
	}
	return language{driver: "default"}
}
