package library

import (
	"context"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/text/markdown"
)

// Directory is every readable page at one moment, for following many names.
type Directory struct {
	from    *source.Source
	entries map[page.Ref]Entry
	names   source.Spellings
}

// Directory reads the catalog.
func (l *Library) Directory(ctx context.Context) (*Directory, error) {
	entries, err := l.Home.Catalog.List(ctx, Filter{})
	d := &Directory{l.Home, make(map[page.Ref]Entry, len(entries)), make(source.Spellings, len(entries))}
	for _, entry := range entries {
		d.entries[entry.Ref] = entry
		d.names.Add(entry.Ref)
	}
	return d, err
}

// Named gives the page that a name in the page from means.
func (d *Directory) Named(text string, from page.Ref, preferred page.Type) (Entry, bool) {
	name := page.NameOf(text)
	ref, ok := name.Pick(d.names[name.SlugKey()], from, preferred)
	return d.entries[ref], ok
}

// Follow gives the page that a link in the body of from leads to.
func (d *Directory) Follow(from page.Ref, link markdown.Link) (Entry, bool) {
	if link.Wiki {
		return d.Named(page.LinkedSlug(link), from, "")
	}
	to, _ := from.Follow(link)
	return d.Named(to.Path(), page.Ref{}, "")
}

// Body gives the text of a page that another's view takes in.
func (d *Directory) Body(ref page.Ref) string {
	if p, ok := load(d.from, ref); ok {
		return p.Body
	}
	return ""
}
