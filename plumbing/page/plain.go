package page

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// readPlainHeader is a short cut for frontmatter as we write it, several times
// faster than the YAML library: a first pull reads every page. It gives up on
// anything but one-line values and lists of them.
func readPlainHeader(header string) ([]entry, bool) {
	const maxLines = 100
	count := strings.Count(header, "\n")
	if count > maxLines {
		return nil, false
	}
	entries := make([]entry, 0, count)
	nodes := make([]yaml.Node, count)
	var list *yaml.Node
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(header, "\n")) {
		node := &nodes[number]
		number++
		line = strings.TrimSuffix(line, "\n")
		if item, ok := strings.CutPrefix(line, "  - "); ok && list != nil && readPlainScalar(node, item) {
			list.Content = append(list.Content, node)
			continue
		}
		key, value, _ := strings.Cut(line, ": ")
		list = nil
		if name, ok := strings.CutSuffix(line, ":"); ok {
			if shape, _ := shapeOf(name); shape != listShape {
				return nil, false
			}
			key, list, node.Kind = name, node, yaml.SequenceNode
		} else if !readPlainScalar(node, value) {
			return nil, false
		}
		if !isPlain(key) || len(key) > maxKey || strings.ContainsFunc(key, notASCIISlugRune) ||
			slices.ContainsFunc(entries, func(e entry) bool { return e.key == key }) {
			return nil, false
		}
		entries = append(entries, entry{key: key, line: number + 1, value: node})
	}
	return entries, true
}

func readPlainScalar(node *yaml.Node, text string) bool {
	node.Kind, node.Value = yaml.ScalarNode, text
	if len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"' {
		node.Style, node.Value = yaml.DoubleQuotedStyle, text[1:len(text)-1]
		return !strings.ContainsAny(node.Value, `"\`)
	}
	return isPlain(text) && !strings.EqualFold(text, "null")
}
