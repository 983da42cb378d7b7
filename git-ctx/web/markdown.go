package web

import (
	"bytes"
	"html"
	"html/template"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	htmlrenderer "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"gitctx/plumbing/text/markdown"
)

// prose is a page's body as HTML.
type prose struct {
	HTML    template.HTML
	Outline []heading
}

type heading struct {
	Text, ID string
	Level    int
}

// linker gives the address of the page that a link leads to, or "".
type linker func(markdown.Link) string

// renderProse turns markdown into HTML in which nothing that an author wrote is
// active: tags are shown as text, an image is a link to it, and a link leads to a
// page, a heading, the web or a mailbox, or else nowhere. idPrefix keeps the
// headings of several bodies, and our own elements, apart.
func renderProse(body, idPrefix string, follow linker) (prose, error) {
	body = markdown.StripComments(body)
	if tooIntricate(body) {
		return prose{HTML: template.HTML("<pre>" + html.EscapeString(body) + "</pre>")}, nil
	}
	source := []byte(body)
	document := proseParser().Parse(source)
	outline := nameHeadings(document, source, idPrefix)
	links := linkRenderer{idPrefix, follow}
	var out strings.Builder
	err := htmlrenderer.New(
		htmlrenderer.WithExtensions(
			// The policy forbids the style attribute that aligns cells by default.
			extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.NewStrikethroughHTMLRenderer(), extension.NewTaskListItemHTMLRenderer(),
		),
		htmlrenderer.WithNodeRenderers(map[ast.NodeKind]htmlrenderer.NodeRenderer{
			ast.KindLink: links, ast.KindAutoLink: links, ast.KindImage: links,
		}),
	).Render(&out, source, document)
	return prose{HTML: template.HTML(out.String()), Outline: outline}, err
}

// proseParser reads GitHub's markdown and wiki links, but no HTML.
func proseParser() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(markdown.BlockParsers()...),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized[parser.InlineParser](wikiLinkParser{}, 199),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewEmphasisParser(), 500),
		),
		parser.WithParagraphTransformers(util.Prioritized(parser.LinkReferenceParagraphTransformer, 100)),
		parser.WithExtensions(extension.NewGFMParser()),
	)
}

// tooIntricate spots text that would take goldmark more than a second or so. Within
// a block, each mark can cost a pass over the block, and each row is filled up
// with as many cells as the widest has.
func tooIntricate(body string) bool {
	const budget, perCell = 2e9, 5000
	var cost, marks, size, lines, columns float64
	for line := range strings.Lines(body + "\n\n") {
		if strings.TrimSpace(line) == "" {
			cost += marks*size + perCell*columns*lines
			marks, size, lines, columns = 0, 0, 0, 0
			continue
		}
		for _, mark := range []string{"[", "*", "_", "~", "`"} {
			marks += float64(strings.Count(line, mark))
		}
		size, lines, columns = size+float64(len(line)), lines+1, max(columns, float64(strings.Count(line, "|")))
	}
	return cost > budget
}

func nameHeadings(document ast.Node, source []byte, idPrefix string) []heading {
	var outline []heading
	uses := map[string]int{}
	for node := range document.Children() {
		h, ok := node.(*ast.Heading)
		if !ok {
			continue
		}
		title := markdown.Plain(text.NewLinesFromSegments(h.Source()).Str(source))
		id := idPrefix + headingID(title)
		if uses[id]++; uses[id] > 1 {
			id += "-" + strconv.Itoa(uses[id]-1)
		}
		h.SetAttribute("id", text.NewMultiLineValue(id, text.IdentityDecoder))
		outline = append(outline, heading{Text: title, ID: id, Level: h.Level})
	}
	return outline
}

// headingID spells a heading as the links written for GitHub do.
func headingID(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

// wikiLinkParser reads [[slug#heading|text]].
type wikiLinkParser struct{}

const wikiAttribute = "wiki"

func (wikiLinkParser) Trigger() []byte { return []byte{'['} }

func (wikiLinkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, at := block.PeekLine()
	if !bytes.HasPrefix(line, []byte("[[")) {
		return nil
	}
	end := 2 + bytes.IndexAny(line[2:], "[]")
	if end <= 2 || !bytes.HasPrefix(line[end:], []byte("]]")) || bytes.HasPrefix(line[end:], []byte("]](")) {
		return nil
	}
	target, _, _ := bytes.Cut(line[2:end], []byte("|"))
	label := 2 + bytes.IndexByte(line[2:end], '|') + 1
	target = bytes.Trim(target, ` \`) // tables escape the bar
	link := ast.NewLink(text.NewSingleLineValueFromString(string(target), text.IdentityDecoder))
	link.SetAttribute(wikiAttribute, text.MultiLineValue{})
	link.AppendChild(ast.NewText(text.NewSingleLineValueFromIndex(text.NewIndex(at.Start+label, at.Start+end), block.Decoder())))
	block.Advance(end + 2)
	return link
}

// linkRenderer writes every element that has an address.
type linkRenderer struct {
	idPrefix string
	follow   linker
}

func (r linkRenderer) Render(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	var destination text.SingleLineValue
	var label string
	switch node := node.(type) {
	case *ast.Link:
		destination = node.Destination
	case *ast.Image:
		destination, label = node.Destination, "image: "
	case *ast.AutoLink:
		destination, label = node.Destination, node.Label.Value(source)
	}
	target := destination.Value(source)
	_, wiki := node.Attribute(wikiAttribute)
	open, closing := `<span class="unlinked" title="`+html.EscapeString(target)+`">`, "</span>"
	if address := r.address(target, wiki); address != "" && node.Parent().Kind() != ast.KindLink {
		open, closing = `<a href="`+html.EscapeString(address)+`">`, "</a>"
	}
	if !entering {
		_, err := io.WriteString(w, closing)
		return ast.WalkContinue, err
	}
	_, err := io.WriteString(w, open+html.EscapeString(label))
	return ast.WalkContinue, err
}

func (r linkRenderer) address(target string, wiki bool) string {
	scheme, _, _ := strings.Cut(strings.ToLower(target), ":")
	if !wiki && scheme != strings.ToLower(target) && slices.Contains([]string{"http", "https", "mailto"}, scheme) {
		// goldmark escapes for HTML too, which the caller does for every address.
		return html.UnescapeString(string(util.URLEscape([]byte(target))))
	}
	name, fragment, _ := strings.Cut(target, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = headingID(decoded)
	}
	if name == "" {
		return "#" + r.idPrefix + fragment
	}
	address := r.follow(markdown.Link{Target: name, Wiki: wiki})
	if address != "" && fragment != "" {
		address += "#" + bodyIDs + fragment
	}
	return address
}
