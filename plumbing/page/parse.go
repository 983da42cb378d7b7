package page

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ParseError says why a file cannot be read as a page.
type ParseError struct {
	Path  string `json:"path"`
	Line  int    `json:"line,omitempty"` // from 1; 0 when the cause is the whole file
	Cause string `json:"cause"`
}

func (e *ParseError) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Cause)
}

func errorAt(line int, format string, args ...any) *ParseError {
	return &ParseError{Line: line, Cause: fmt.Sprintf(format, args...)}
}

// Parse reads a page, clean or hand-written, and cleans it. ref decides type
// and slug, whatever the file says. Every error is a [*ParseError].
func Parse(ref Ref, data []byte) (*Page, error) {
	entries, body, err := readDocument(data)
	p := &Page{Ref: ref, Body: body}
	for i := 0; i < len(entries) && err == nil; i++ {
		err = p.set(entries[i])
	}
	if err != nil {
		err.Path = ref.Path()
		return nil, err
	}
	return p, nil
}

func readDocument(data []byte) (entries []entry, body string, err *ParseError) {
	text, err := decode(data)
	if err != nil {
		return nil, "", err
	}
	header, body, err := splitHeader(CleanText(text))
	if err != nil {
		return nil, "", err
	}
	entries, err = readHeader(header)
	return entries, body, err
}

func decode(data []byte) (string, *ParseError) {
	if len(data) > MaxSize {
		return "", errorAt(0, "it has %d bytes, over the limit of 1 MiB a page: split it", len(data))
	}
	if !utf8.Valid(data) {
		if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
			data = decoded
		}
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		number := 0
		for line := range bytes.Lines(data) {
			if number++; bytes.IndexByte(line, 0) >= 0 {
				return "", errorAt(number, "a NUL byte, so this is not UTF-8 text: save the file as UTF-8")
			} else if !utf8.Valid(line) {
				break
			}
		}
		return "", errorAt(number, "invalid UTF-8: save the file as UTF-8")
	}
	return string(data), nil
}

// splitHeader cuts the frontmatter from the body. The header keeps an empty
// line for each line above it, so that its line numbers are the file's. A
// "---" that no key follows is a ruler in a page without frontmatter.
func splitHeader(text string) (header, body string, err *ParseError) {
	opening, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\n"), "\n")
	if strings.TrimSpace(opening) != "---" {
		return "", text, nil
	}
	above := strings.Count(text[:len(text)-len(rest)], "\n")
	length, keyed, prose := 0, false, false
	for line := range strings.Lines(rest) {
		content := strings.TrimRight(line, " \t\n")
		if content == "---" || content == "..." {
			if prose && !keyed {
				break
			}
			return strings.Repeat("\n", above) + rest[:length], rest[length+len(line):], nil
		}
		length += len(line)
		if content = strings.TrimLeft(content, " \t"); keyed || content == "" || content[0] == '#' {
			continue
		}
		key, _, isKey := cutKey(content)
		if _, known := shapeOf(key); known || !prose && (isKey || content[0] == '{') {
			keyed = true
		}
		prose = true
	}
	if keyed {
		return "", "", errorAt(above, `the frontmatter that starts here never ends: add a line "---" after it`)
	}
	return "", text, nil
}

// OriginalPrefix goes before a key of ours that another tool used for
// something else.
const OriginalPrefix = "original_"

// ParseForeign reads a document that was written for another tool. It is
// [Parse], except that a value which does not fit our key is kept under
// [OriginalPrefix], as are "type" and "slug". The page has no [Ref] yet.
func ParseForeign(data []byte) (*Page, *ParseError) {
	entries, body, err := readDocument(data)
	if err != nil {
		return nil, err
	}
	p := &Page{Body: body}
	for _, e := range entries {
		if e.key == "type" || e.key == "slug" || new(Page).set(e) != nil {
			e.key = OriginalPrefix + e.key
		}
		if err := p.set(e); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Values gives the text of an unknown key, or the items of its list.
func (p *Page) Values(key string) []string {
	for _, f := range p.Extra {
		var doc yaml.Node
		if f.Key == key && yaml.Unmarshal([]byte(f.YAML), &doc) == nil && len(doc.Content) > 0 {
			texts, _ := entry{value: doc.Content[0]}.scalars()
			return cleanSlugs(texts)
		}
	}
	return nil
}

// Text gives the value of the first of these unknown keys that p has.
func (p *Page) Text(keys ...string) string {
	for _, key := range keys {
		if values := p.Values(key); len(values) > 0 {
			return strings.Join(values, ", ")
		}
	}
	return ""
}
