package anchor

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"gitctx/plumbing/sys/lists"
)

// maxCandidates bounds the questions to git about one name in one file.
const maxCandidates = 256

// definition is a symbol's own text. Overloads that stand together are one.
type definition struct {
	span  Span
	owner string // the type that it belongs to, if any
	rank  int
}

// splitSymbol reads name, Type.name, Type::name, (*Type).name and name().
func splitSymbol(symbol string) (owner, name string) {
	if i := strings.LastIndexByte(symbol, '('); i > 0 && strings.HasSuffix(symbol, ")") {
		symbol = symbol[:i]
	}
	words := append([]string{"", ""}, wordsOf(symbol)...)
	return words[len(words)-2], words[len(words)-1]
}

// candidates lists the lines that would declare symbol, if they are no calls.
func (s *codeFile) candidates(symbol string) []declaration {
	owner, name := splitSymbol(symbol)
	if name == "" || !bytes.Contains(s.text, []byte(name)) {
		return nil
	}
	o := s.nesting()
	var found []declaration
	for n, line := range o.lines {
		if !bytes.Contains(line.code, []byte(name)) {
			continue
		}
		d := o.declaration(n)
		if d.name != name || d.keyword == "impl" {
			continue
		}
		outer, _ := o.owner(n)
		// Most mentions are statements in some function, and need no question to git.
		inFunction := outer.next == '(' && !isTypeKeyword(outer.keyword)
		statement := d.keyword == "" && inFunction && (d.next != '(' || !bytes.ContainsRune(line.code, '{'))
		owned := owner == "" || outer.name == owner || slices.Contains(d.receiver, owner) ||
			outer.keyword == "impl" && slices.Contains(outer.receiver, owner)
		if owned && !statement && len(found) < maxCandidates {
			found = append(found, d)
		}
	}
	return found
}

func (s *codeFile) header(d declaration) header {
	o := s.nesting()
	// Git's patterns refuse a line with a semicolon, as a body on the same line has.
	code, _, _ := bytes.Cut(o.lines[d.line].code, []byte("{"))
	indent := strings.Repeat(" ", min(o.lines[d.line].indent, 1))
	return header{o.language.driver, indent + string(code[:min(len(code), longestHeader)])}
}

// headersFor lists what [headers.definitions] will ask git, to batch the questions.
func (s *codeFile) headersFor(symbol string) []header {
	return lists.Map(s.candidates(symbol), s.header)
}

// What hides what, when one name is declared several times. Within each, a
// definition that belongs to no type hides those that do.
const (
	rankBody = 2 * iota
	rankSignature
	rankValue
	rankNone
)

// definitions finds a symbol; several results mean that its name is ambiguous.
func (h headers) definitions(ctx context.Context, s *codeFile, symbol string) ([]definition, error) {
	if err := h.learn(ctx, s.headersFor(symbol)); err != nil {
		return nil, err
	}
	var found []definition
	best := rankNone
	for _, d := range s.candidates(symbol) {
		o := s.nesting()
		next := o.define(d, h[s.header(d)])
		if next.rank >= rankNone {
			continue
		}
		best = min(best, next.rank)
		if n := len(found) - 1; n >= 0 && found[n].owner == next.owner && o.adjacent(found[n].span, next.span) {
			found[n].span.End, found[n].rank = next.span.End, min(found[n].rank, next.rank)
		} else {
			found = append(found, next)
		}
	}
	return slices.DeleteFunc(found, func(d definition) bool { return d.rank > best }), nil
}

func (o *outline) define(d declaration, isHeader bool) definition {
	outer, nested := o.owner(d.line)
	found := definition{span: o.extent(d.line), owner: outer.name, rank: rankBody}
	if len(d.receiver) > 0 && !nested {
		found.owner = d.receiver[len(d.receiver)-1]
	}
	member, last := isTypeKeyword(outer.keyword), o.lines[found.span.End].code
	hasBody := bytes.HasSuffix(bytes.TrimRight(last, ",;"), []byte("}"))
	switch {
	case isHeader && (d.keyword != "" || d.next == '(' && hasBody):
	// Git's patterns pass over constructors, abstract methods, aliases and values.
	case member && d.next == '(', !nested && d.keyword != "":
	case (member || !nested) && len(d.receiver) == 0 && (d.keyword != "" || d.next != '('):
		found.rank = rankValue
	default:
		found.rank = rankNone
	}
	if !hasBody && d.next != '=' && bytes.HasSuffix(last, []byte(";")) {
		found.rank = max(found.rank, rankSignature)
	}
	if found.owner != "" {
		found.rank++
	}
	return found
}
