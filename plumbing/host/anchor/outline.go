package anchor

import (
	"bytes"
	"slices"
)

// outline is a file's nesting, read from its brackets and indentation. Git
// says where a function starts but not where it ends: its own ranges run on
// to the next header, and take in that function's comment.
type outline struct {
	language language
	lines    []codeLine // lines[0] stands for the file
}

type codeLine struct {
	code     []byte // masked and trimmed
	indent   int
	depth    int  // brackets open at its start
	inString bool // it starts inside a string
	parent   int  // the closest line that encloses it
}

func (s *codeFile) nesting() *outline {
	if s.outline == nil {
		s.outline = newOutline(languageOf(s.path), s.text)
	}
	return s.outline
}

func newOutline(language language, text []byte) *outline {
	o := &outline{language: language, lines: []codeLine{{indent: -1, depth: -1}}}
	enclosing, depth, at := []int{0}, 0, 0
	masked, inString := language.mask(text)
	for raw := range bytes.Lines(masked) {
		line := codeLine{code: bytes.TrimSpace(raw), depth: depth, inString: inString[at]}
		line.indent = len(raw) - len(bytes.TrimLeft(text[at:at+len(raw)], " \t"))
		if len(line.code) > 0 && !line.inString && !line.continuesHeader() {
			for !o.lines[enclosing[len(enclosing)-1]].encloses(line) {
				enclosing = enclosing[:len(enclosing)-1]
			}
			line.parent = enclosing[len(enclosing)-1]
			enclosing = append(enclosing, len(o.lines))
		}
		for _, c := range line.code {
			switch c {
			case '(', '[', '{':
				depth++
			case ')', ']', '}':
				depth = max(depth-1, 0)
			}
		}
		o.lines = append(o.lines, line)
		at += len(raw)
	}
	return o
}

func (l codeLine) encloses(inner codeLine) bool {
	return l.depth < inner.depth || l.depth == inner.depth && l.indent < inner.indent
}

// continuesHeader is true of the lines that styles put level with their header.
func (l codeLine) continuesHeader() bool {
	return l.code[0] == '{' || l.code[0] == '>' || l.startsWith("where")
}

func (l codeLine) startsWith(word string) bool {
	rest, ok := bytes.CutPrefix(l.code, []byte(word))
	return ok && (len(rest) == 0 || rest[0] == ' ')
}

// extent gives the lines of the definition that starts at header.
func (o *outline) extent(header int) Span {
	first, span := o.lines[header], Span{header, header}
	for n := header + 1; n < len(o.lines); n++ {
		line := o.lines[n]
		if len(line.code) == 0 {
			continue
		}
		if !line.inString && line.depth <= first.depth {
			last := o.lines[span.End].code
			closed := !o.language.hashComments && (last[len(last)-1] == '}' || last[len(last)-1] == ';')
			if closed || line.depth < first.depth || line.indent <= first.indent && !line.continuesHeader() {
				if o.language.endKeyword && line.indent == first.indent && line.startsWith("end") {
					span.End = n
				}
				return span
			}
		}
		span.End = n
	}
	return span
}

// owner is the declaration that a line is nested in. It looks only a few
// levels up, so that deep nesting costs no more than shallow.
func (o *outline) owner(line int) (declaration, bool) {
	for range 16 {
		if line = o.lines[line].parent; line == 0 {
			break
		}
		// A wrapped header, as with `extends` or `where`, is named by its first line.
		wrapped := !o.language.hashComments && o.lines[o.lines[line].parent].depth == o.lines[line].depth
		if d := o.declaration(line); d.name != "" && !wrapped {
			return d, true
		}
	}
	return declaration{}, false
}

// adjacent reports whether only blank lines, comments and annotations part two spans.
func (o *outline) adjacent(first, second Span) bool {
	depth := o.lines[second.Start].depth
	return first.End < second.Start && !slices.ContainsFunc(o.lines[first.End+1:second.Start], func(l codeLine) bool {
		return len(l.code) > 0 && l.code[0] != '@' && l.code[0] != '#' && l.depth <= depth
	})
}
