package document

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"gitctx/plumbing/page"
)

// property is a line "key:: value", as Logseq and Obsidian's Dataview write them.
var property = phrase(`(?m)^[ \t]*(?:-\p{Zs})?([\pL][\pL\d_.-]*)::(?:[\p{Zs}\t]+(.*))?$\n?`)

// liftKeys gives a note the keys that open its body: more frontmatter, or properties.
func liftKeys(p *page.Page) {
	p.Unstack(func(data []byte) *page.Page {
		lower, _ := page.ParseForeign(data)
		return lower
	})
	var header, kept strings.Builder
	rest := strings.TrimLeft(p.Body, "\n")
	for line := range strings.Lines(rest) {
		match := property().FindStringSubmatch(line)
		if match == nil {
			break
		}
		rest = rest[len(line):]
		switch key, value := strings.ToLower(match[1]), strings.TrimSpace(match[2]); {
		case key == "tags" || key == "alias" || key == "aliases":
			fmt.Fprintf(&header, "%s:\n", key)
			for _, name := range propertyNames(value) {
				fmt.Fprintf(&header, "  - %q\n", name)
			}
		case strings.Contains(value, "[["):
			kept.WriteString(line) // where its links are followed
		case value == "true" || value == "false":
			fmt.Fprintf(&header, "%s: %s\n", key, value)
		default:
			fmt.Fprintf(&header, "%s: %q\n", key, value)
		}
	}
	if header.Len() == 0 {
		return
	}
	if keys, err := page.ParseForeign([]byte("---\n" + header.String() + "---\n")); err == nil {
		keys.Body = strings.TrimLeft(kept.String()+rest, "\n")
		p.Absorb(keys)
	}
}

var propertyName = phrase(`\[\[([^\[\]]+)\]\]|([^\s\p{Zs},，#\[][^,，#\[]*)`)

// propertyNames reads "a, [[b, c]] #d".
func propertyNames(value string) []string {
	var names []string
	for _, match := range propertyName().FindAllStringSubmatch(value, -1) {
		names = append(names, strings.TrimSpace(match[1]+match[2]))
	}
	return names
}

// withoutProperties leaves out what is no part of the text, such as a block's "id::".
func withoutProperties(body string) string {
	if !strings.Contains(body, "::") {
		return body
	}
	return property().ReplaceAllString(body, "")
}

// NoteName is what a vault calls a file. Logseq writes "a/b?" as "a___b%3F.md".
func NoteName(file string) string {
	name := strings.ReplaceAll(Stem(path.Base(file)), "___", "/")
	if decoded, err := url.PathUnescape(name); err == nil {
		return strings.ToValidUTF8(decoded, "")
	}
	return name
}

// OtherNames are those by which a link may mean a note, beside its path.
func (d *Document) OtherNames() []string {
	return slices.Concat(d.Page.Values("aliases"), d.Page.Values("alias"), d.Page.Values("title"), []string{NoteName(d.name)})
}
