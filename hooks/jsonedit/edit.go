package jsonedit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// item is a member or an element, by its place in the text.
type item struct {
	name       string
	start, end int
	comma      int // offset of the comma that follows, or 0
}

func itemsOf(container *hujson.Value) []item {
	if container == nil {
		return nil
	}
	var items []item
	add := func(name string, start int, value hujson.Value, last bool) {
		it := item{name: name, start: start, end: value.EndOffset}
		if !last || value.AfterExtra != nil {
			it.comma = value.EndOffset + len(value.AfterExtra)
		}
		items = append(items, it)
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i, m := range c.Members {
			name, _ := m.Name.Value.(hujson.Literal)
			add(name.String(), m.Name.StartOffset, m.Value, i == len(c.Members)-1)
		}
	case *hujson.Array:
		for i, e := range c.Elements {
			add(strconv.Itoa(i), e.StartOffset, e, i == len(c.Elements)-1)
		}
	}
	return items
}

// Append adds value, given as compact JSON, at the end of an array, or under
// name at the end of an object. [Document.Remove] restores the bytes, unless
// the container was vacant.
func (d *Document) Append(pointer, name, value string) error {
	container := d.root.Find(pointer)
	if kind := d.Kind(pointer); kind != '{' && kind != '[' {
		return fmt.Errorf("%s is neither an object nor a list", pointer)
	}
	items := itemsOf(container)
	closer := container.EndOffset - 1
	at := len(strings.TrimRight(d.text[:closer], whiteSpace)) // after any last comment
	outer := d.indentAt(container.StartOffset)
	indent, closing := outer+d.step(), d.text[at:closer]

	ownLine := strings.Contains(closing, "\n")
	switch {
	case len(items) > 0 && strings.Contains(d.text[container.StartOffset:items[0].start], "\n"):
		ownLine, indent = true, d.indentAt(items[len(items)-1].start)
	case d.Vacant(pointer) && (pointer == "" || strings.Contains(d.Text(""), "\n")):
		ownLine, closing = true, d.newline()+outer
	}

	lead, colon := "", ":"
	if ownLine {
		spread, err := d.spread(value, indent)
		if err != nil {
			return err
		}
		lead, colon, value = d.newline()+indent, ": ", spread
	}
	if d.Kind(pointer) == '{' {
		value = string(hujson.String(name)) + colon + value
	}
	head := d.text[:at]
	if len(items) > 0 {
		if last := items[len(items)-1]; last.comma != 0 {
			value += ","
		} else {
			head = head[:last.end] + "," + head[last.end:]
		}
	}
	return d.set(head + lead + value + closing + d.text[closer:])
}

// Remove deletes a member or an element, and leaves the comments around it.
func (d *Document) Remove(pointer string) error {
	parent, name := Split(pointer)
	container := d.root.Find(parent)
	items := itemsOf(container)
	i := slices.IndexFunc(items, func(it item) bool { return it.name == name })
	if i < 0 {
		return fmt.Errorf("there is no %s", pointer)
	}
	it := items[i]
	head, tail := strings.TrimRight(d.text[:it.start], whiteSpace), d.text[it.end:]
	if it.comma != 0 {
		tail = d.text[it.end:it.comma] + d.text[it.comma+1:]
	}
	gap := container.StartOffset
	if i > 0 {
		gap = items[i-1].comma
	}
	restOfLine, _, _ := strings.Cut(tail, "\n")
	if strings.Contains(head[gap:], "//") && strings.TrimSpace(restOfLine) != "" {
		head = d.text[:it.start] // the line break keeps what follows out of the comment
	}
	if it.comma == 0 && i > 0 {
		head = head[:gap] + head[gap+1:]
	}
	return d.set(head + tail)
}

// Replace puts text, as it is, in the place of a value.
func (d *Document) Replace(pointer, text string) error {
	v := d.root.Find(pointer)
	if v == nil {
		return fmt.Errorf("there is no %s", pointer)
	}
	return d.set(d.text[:v.StartOffset] + text + d.text[v.EndOffset:])
}
