package page

import (
	"slices"
	"strings"
)

// A mark is a key, "private" or "draft", that keeps a page on this machine.
// A missed one is a leak, so any spelling counts, and any value but a clear no.

func isMarkKey(key string) bool {
	key = strings.Trim(key, " \t\"'")
	return strings.EqualFold(key, "private") || strings.EqualFold(key, "draft")
}

func (f Field) isMark() bool {
	if !isMarkKey(f.Key) {
		return false
	}
	value, _, _ := strings.Cut(f.YAML, " #")
	return !slices.Contains([]string{"false", "no", "n", "off", "0"}, strings.ToLower(strings.Trim(value, " \t\n\"'")))
}

// IsLocal reports whether the page is marked private or draft. No push sends it.
func (p *Page) IsLocal() bool {
	_, marked := p.mark()
	return marked
}

func (p *Page) mark() (Field, bool) {
	if p == nil {
		return Field{}, false
	}
	if i := slices.IndexFunc(p.Extra, Field.isMark); i >= 0 {
		return p.Extra[i], true
	}
	return markAtTop(p.Body)
}

// markAtTop finds a mark in what was meant as frontmatter, but is not read as
// such: a second block, one in TOML, or one with a mistake in it.
func markAtTop(text string) (Field, bool) {
	fence, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\n"), "\n")
	if fence = strings.TrimSpace(fence); fence != "---" && fence != "+++" {
		return Field{}, false
	}
	for line := range strings.Lines(rest) {
		if line = strings.TrimSpace(line); line == fence {
			break
		}
		if at := strings.IndexAny(line, ":="); at > 0 && (Field{line[:at], line[at+1:]}).isMark() {
			return Field{strings.ToLower(strings.Trim(line[:at], " \t\"'")), "true"}, true
		}
	}
	return Field{}, false
}

// KeepMark marks p as earlier is marked, if it is. earlier may be nil.
func (p *Page) KeepMark(earlier *Page) {
	mark, marked := earlier.mark()
	if marked && !p.IsLocal() {
		p.Extra = append(slices.DeleteFunc(slices.Clone(p.Extra), func(f Field) bool { return f.Key == mark.Key }), mark)
	}
}

// InheritMark is [Page.KeepMark] for a page that replaces a file, readable or
// not. A page that has a mark's key of its own has decided for itself.
func (p *Page) InheritMark(file []byte) {
	if slices.ContainsFunc(p.Extra, func(f Field) bool { return isMarkKey(f.Key) }) {
		return
	}
	earlier, err := Parse(p.Ref, file)
	if err != nil {
		earlier = &Page{Body: CleanText(string(file))}
	}
	p.KeepMark(earlier)
}
