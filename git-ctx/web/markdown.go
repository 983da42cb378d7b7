package web

import (
	"bytes"
	"html"
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"gitctx/plumbing/markdown"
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
	converter := goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(slices.DeleteFunc(markdown.BlockParsers(), is(parser.NewHTMLBlockParser()))...),
			parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), is(parser.NewRawHTMLParser()))...),
			parser.WithInlineParsers(util.Prioritized(wikiLinkParser{}, 199)),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithExtensions(
			// The policy forbids the style attribute that aligns cells by default.
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough, extension.Linkify, extension.TaskList,
		),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(linkRenderer{idPrefix, follow}, 1))),
	)
	document := converter.Parser().Parse(text.NewReader(source))
	outline := nameHeadings(document, source, idPrefix)
	var out strings.Builder
	err := converter.Renderer().Render(&out, source, document)
	return prose{HTML: template.HTML(out.String()), Outline: outline}, err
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

func is[T comparable](value T) func(util.PrioritizedValue) bool {
	return func(p util.PrioritizedValue) bool { return p.Value == any(value) }
}

func nameHeadings(document ast.Node, source []byte, idPrefix string) []heading {
	var outline []heading
	uses := map[string]int{}
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		h, ok := node.(*ast.Heading)
		if !ok {
			continue
		}
		title := markdown.Plain(string(h.Lines().Value(source)))
		id := idPrefix + headingID(title)
		if uses[id]++; uses[id] > 1 {
			id += "-" + strconv.Itoa(uses[id]-1)
		}
		h.SetAttributeString("id", []byte(id))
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
	link := ast.NewLink()
	link.Destination = bytes.Trim(target, ` \`) // tables escape the bar
	link.SetAttributeString(wikiAttribute, true)
	link.AppendChild(link, ast.NewTextSegment(text.NewSegment(at.Start+label, at.Start+end)))
	block.Advance(end + 2)
	return link
}

// linkRenderer writes every element that has an address.
type linkRenderer struct {
	idPrefix string
	follow   linker
}

func (r linkRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	for _, kind := range []ast.NodeKind{ast.KindLink, ast.KindAutoLink, ast.KindImage} {
		registry.Register(kind, r.render)
	}
}

func (r linkRenderer) render(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	var target, label string
	switch node := node.(type) {
	case *ast.Link:
		target = string(node.Destination)
	case *ast.Image:
		target, label = string(node.Destination), "image: "
	case *ast.AutoLink:
		target, label = string(node.URL(source)), string(node.Label(source))
		if node.AutoLinkType == ast.AutoLinkEmail && !strings.HasPrefix(target, "mailto:") {
			target = "mailto:" + target
		}
	}
	_, wiki := node.AttributeString(wikiAttribute)
	open, closing := `<span class="unlinked" title="`+html.EscapeString(target)+`">`, "</span>"
	if address := r.address(target, wiki); address != "" && node.Parent().Kind() != ast.KindLink {
		open, closing = `<a href="`+html.EscapeString(address)+`">`, "</a>"
	}
	if !entering {
		_, err := w.WriteString(closing)
		return ast.WalkContinue, err
	}
	_, err := w.WriteString(open + html.EscapeString(label))
	return ast.WalkContinue, err
}

func (r linkRenderer) address(target string, wiki bool) string {
	scheme, _, _ := strings.Cut(strings.ToLower(target), ":")
	if !wiki && scheme != strings.ToLower(target) && slices.Contains([]string{"http", "https", "mailto"}, scheme) {
		return string(util.URLEscape([]byte(target), true))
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
