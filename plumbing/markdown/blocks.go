// Package markdown finds the sections, links, comments and code of a page's
// body, by byte offset, so that callers can change one part and leave every
// other byte alone. goldmark decides the block structure. Inline syntax is
// scanned here, in one pass, because goldmark keeps no offsets for it.
package markdown

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Span is the bytes body[Start:End].
type Span struct{ Start, End int }

type blockKind int

const (
	proseBlock blockKind = iota
	headingBlock
	codeBlock
	fenceInfo // what follows the opening fence on its line
	htmlBlock
)

// block is a leaf of the document, without the marks that open it.
type block struct {
	Span
	kind   blockKind
	level  int  // of a heading
	nested bool // inside a list or a quotation
}

var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(BlockParsers()...))
})

// BlockParsers are goldmark's, with a bound on nesting.
func BlockParsers() []util.PrioritizedValue {
	parsers := parser.DefaultBlockParsers()
	for i, p := range parsers {
		if p.Value == parser.NewListParser() || p.Value == parser.NewBlockquoteParser() {
			parsers[i].Value = shallow{p.Value.(parser.BlockParser)}
		}
	}
	return parsers
}

// shallow stops lists and quotations from nesting without end, which costs
// goldmark quadratic time. What lies deeper is read as text.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	const maxDepth = 32
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	if depth > maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// parseBlocks lists the leaves of body that hold any text, in order.
func parseBlocks(body string) []block {
	var blocks []block
	var visit func(parent ast.Node, nested bool)
	visit = func(parent ast.Node, nested bool) {
		for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
			if n.Type() != ast.TypeBlock {
				continue
			}
			if fence, ok := n.(*ast.FencedCodeBlock); ok && fence.Info != nil {
				blocks = append(blocks, block{Span: Span{fence.Info.Segment.Start, fence.Info.Segment.Stop}, kind: fenceInfo})
			}
			if n.Lines().Len() == 0 {
				visit(n, true)
				continue
			}
			blocks = append(blocks, leaf(n, nested))
		}
	}
	visit(blockParser().Parse(text.NewReader([]byte(body))), false)
	return blocks
}

func leaf(n ast.Node, nested bool) block {
	lines := n.Lines()
	b := block{Span: Span{lines.At(0).Start, lines.At(lines.Len() - 1).Stop}, nested: nested}
	switch n := n.(type) {
	case *ast.Heading:
		b.kind, b.level = headingBlock, n.Level
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		b.kind = codeBlock
	case *ast.HTMLBlock:
		b.kind = htmlBlock
		if n.HasClosure() {
			b.End = n.ClosureLine.Stop
		}
	}
	return b
}

// CodeBlocks gives the contents of the fenced and indented code blocks.
func CodeBlocks(body string) []Span {
	var spans []Span
	for _, b := range parseBlocks(body) {
		if b.kind == codeBlock {
			spans = append(spans, b.Span)
		}
	}
	return spans
}

func lineStart(body string, offset int) int {
	return strings.LastIndexByte(body[:offset], '\n') + 1
}
