package page

import (
	"cmp"
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"

	"gitctx/plumbing/text/invisible"
)

// entry is one key of the frontmatter. Either part may be missing.
type entry struct {
	key      string
	line     int
	value    *yaml.Node
	comments []string
}

// The YAML library's time and memory are bounded by refusing more than any
// real frontmatter has.
const (
	maxNodes = 100_000
	maxDepth = 50
	maxKey   = 200
)

// readHeader gives the entries of the frontmatter, with aliases expanded and
// text cleaned.
func readHeader(header string) ([]entry, *ParseError) {
	if entries, ok := readPlainHeader(header); ok {
		return entries, nil
	}
	source, comments := forgive(header)
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(source), &doc); err != nil {
		return nil, syntaxError(err)
	}
	var pairs []*yaml.Node
	x := expander{nodes: maxNodes, bytes: 2 * MaxSize}
	if len(doc.Content) > 0 {
		root := doc.Content[0]
		if root.Kind != yaml.MappingNode {
			return nil, errorAt(root.Line, `the frontmatter is not a list of "key: value" lines`)
		}
		pairs = root.Content
		x.takeComments(&doc)
		x.takeComments(root)
	}
	var entries []entry
	seen := map[string]int{}
	for i := 0; i < len(pairs); i += 2 {
		line := pairs[i].Line
		for ; len(comments) > 0 && comments[0].line < line; comments = comments[1:] {
			x.comments = append(x.comments, comments[0].text)
		}
		name, value := x.expand(pairs[i], 0), x.expand(pairs[i+1], 0)
		key := invisible.OneLine(name.Value)
		switch {
		case x.exhausted():
			return nil, errorAt(line, "the frontmatter is too large or too deep once its aliases are expanded")
		case key == "" || len(key) > maxKey:
			return nil, errorAt(line, "a key must be text of 1 to %d bytes", maxKey)
		case seen[key] != 0:
			return nil, errorAt(line, "%q is already set on line %d: keep one of them", key, seen[key])
		}
		seen[key] = line
		entries = append(entries, entry{key, line, value, x.comments})
		x.comments = nil
	}
	for _, c := range comments {
		x.comments = append(x.comments, c.text)
	}
	return append(entries, entry{comments: x.comments}), nil
}

// syntaxError names the line on which the faulty part starts, such as a list
// that is never closed. A block starts far above its fault.
func syntaxError(err error) *ParseError {
	cause, line := err.Error(), 1
	if load, ok := errors.AsType[*yaml.LoadError](err); ok {
		cause, line = load.Message, cmp.Or(load.Mark.Line, line)
		if !strings.HasPrefix(load.ContextMsg, "while parsing a block") {
			line = cmp.Or(load.ContextMark.Line, line)
		}
	}
	return errorAt(line, "the frontmatter is not valid YAML: %.200s", cause)
}

// expander copies nodes without aliases, hidden characters and comments,
// within a budget.
type expander struct {
	nodes, bytes int
	comments     []string
}

func (x *expander) exhausted() bool { return x.nodes < 0 || x.bytes < 0 }

func (x *expander) expand(n *yaml.Node, depth int) *yaml.Node {
	x.takeComments(n)
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	x.nodes--
	x.bytes -= len(n.Value) + len(n.Tag)
	if depth > maxDepth {
		x.nodes = -1
	}
	if x.exhausted() {
		return &yaml.Node{}
	}
	c := &yaml.Node{Kind: n.Kind, Style: n.Style, Tag: n.Tag, Value: CleanText(n.Value), Line: n.Line}
	if strings.Contains(c.Value, "\n") {
		// The encoder changes folded text, and text with white space at its edges.
		c.Style = c.Style&yaml.TaggedStyle | yaml.DoubleQuotedStyle
		if n.Style&yaml.LiteralStyle != 0 && strings.TrimSpace(c.Value) == strings.TrimSuffix(c.Value, "\n") {
			c.Style = n.Style
		}
	}
	for _, child := range n.Content {
		if c.Content = append(c.Content, x.expand(child, depth+1)); x.exhausted() {
			break
		}
	}
	return c
}

func (x *expander) takeComments(n *yaml.Node) {
	for _, text := range [...]string{n.HeadComment, n.LineComment, n.FootComment} {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" {
				x.comments = append(x.comments, line)
			}
		}
	}
	n.HeadComment, n.LineComment, n.FootComment = "", "", ""
}
