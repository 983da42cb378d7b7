// Package markdown finds the sections, links, comments and code of a page's
// body, by byte offset, so that callers can change one part and leave every
// other byte alone. goldmark decides the block structure. Inline syntax is
// scanned here, in one pass, because goldmark keeps no offsets for it.
package markdown

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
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
	return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(BlockParsers()...),
		parser.WithBlockParsers(util.Prioritized(parser.NewHTMLBlockParser(), 900)))
})

// BlockParsers are CommonMark's, without HTML and with a bound on nesting.
func BlockParsers() []util.PrioritizedValue[parser.BlockParser] {
	return []util.PrioritizedValue[parser.BlockParser]{
		{Value: parser.NewSetextHeadingParser(), Priority: 100},
		{Value: parser.NewThematicBreakParser(), Priority: 200},
		{Value: shallow{parser.NewListParser()}, Priority: 300},
		{Value: parser.NewListItemParser(), Priority: 400},
		{Value: parser.NewCodeBlockParser(), Priority: 500},
		{Value: parser.NewATXHeadingParser(), Priority: 600},
		{Value: parser.NewFencedCodeBlockParser(), Priority: 700},
		{Value: shallow{parser.NewBlockquoteParser()}, Priority: 800},
		{Value: parser.NewParagraphParser(), Priority: 1000},
	}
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
		for child := range parent.Children() {
			n, ok := child.(ast.BlockNode)
			if !ok {
				continue
			}
			b, lines := block{nested: nested}, n.Source()
			switch n := n.(type) {
			case *ast.Heading:
				b.kind, b.level = headingBlock, n.Level
			case *ast.HTMLBlock:
				b.kind, lines = htmlBlock, n.Value.Segments()
			case *ast.CodeBlock:
				b.kind, lines = codeBlock, n.Value.Segments()
				if info := n.Info.Index(); !n.Info.IsEmpty() {
					blocks = append(blocks, block{Span: Span{info.Start, info.Stop}, kind: fenceInfo})
				}
			}
			if len(lines) == 0 {
				visit(n, true)
				continue
			}
			b.Span = Span{lines[0].Start, lines[len(lines)-1].Stop}
			blocks = append(blocks, b)
		}
	}
	visit(blockParser().Parse([]byte(body)), false)
	return blocks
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
