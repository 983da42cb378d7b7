// Package jsonedit changes a JSON file, comments allowed, by splicing its text.
// All that an edit does not name keeps its bytes, and what it adds follows the
// file's indentation and line ends. Values are named by JSON pointers.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	byteOrderMark = "\uFEFF"
	whiteSpace    = " \t\r\n"
)

// Document is a JSON object and the text around it.
type Document struct {
	mark string
	text string
	root hujson.Value
}

// Parse reads a file whose top value is an object.
func Parse(data []byte) (*Document, error) {
	text := strings.TrimPrefix(string(data), byteOrderMark)
	d := &Document{mark: string(data[:len(data)-len(text)])}
	if err := d.set(text); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if d.Kind("") != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	return d, nil
}

func (d *Document) set(text string) error {
	root, err := hujson.Parse([]byte(text))
	if err == nil {
		d.text, d.root = text, root
	}
	return err
}

// Bytes is the file as edited so far.
func (d *Document) Bytes() []byte { return []byte(d.mark + d.text) }

// Standard reports whether the file has neither comments nor trailing commas.
func (d *Document) Standard() bool { return d.root.IsStandard() }

// Child is the pointer to a member or element of parent.
func Child(parent, name string) string {
	return parent + "/" + strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1")
}

// Split is the reverse of [Child].
func Split(pointer string) (parent, name string) {
	i := strings.LastIndexByte(pointer, '/')
	return pointer[:i], strings.ReplaceAll(strings.ReplaceAll(pointer[i+1:], "~1", "/"), "~0", "~")
}

// Kind is the first character of a value ('0' for any number), or 0 when there is none.
func (d *Document) Kind(pointer string) byte {
	if v := d.root.Find(pointer); v != nil {
		return byte(v.Value.Kind())
	}
	return 0
}

// Text is a value as the file spells it, or "" when there is none.
func (d *Document) Text(pointer string) string {
	if v := d.root.Find(pointer); v != nil {
		return d.text[v.StartOffset:v.EndOffset]
	}
	return ""
}

// String is the content of a string, or "" for any other value.
func (d *Document) String(pointer string) string {
	if v := d.root.Find(pointer); v != nil {
		if literal, ok := v.Value.(hujson.Literal); ok && literal.Kind() == '"' {
			return literal.String()
		}
	}
	return ""
}

// Children points to each member or element of a value, in order.
func (d *Document) Children(pointer string) []string {
	var children []string
	for _, it := range itemsOf(d.root.Find(pointer)) {
		children = append(children, Child(pointer, it.name))
	}
	return children
}

// Vacant reports whether a value is null, or brackets around white space.
func (d *Document) Vacant(pointer string) bool {
	return slices.Contains([]string{"null", "{}", "[]"}, strings.Join(strings.Fields(d.Text(pointer)), ""))
}

// newline is the file's line end.
func (d *Document) newline() string {
	if strings.Contains(d.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// indentAt is the indentation of the line that holds offset.
func (d *Document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// step is one level of the file's indentation.
func (d *Document) step() string {
	if top := itemsOf(&d.root); len(top) > 0 && d.indentAt(top[0].start) != "" {
		return d.indentAt(top[0].start)
	}
	return "  "
}

// spread lays a value out over lines that start with indent.
func (d *Document) spread(value, indent string) (string, error) {
	var out bytes.Buffer
	err := json.Indent(&out, []byte(value), indent, d.step())
	return strings.ReplaceAll(out.String(), "\n", d.newline()), err
}
