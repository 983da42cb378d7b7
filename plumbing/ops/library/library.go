// Package library arranges pages for a person who looks around rather than
// searches: by recency, by their links, and by the code that they are about.
// Each answer is bounded, however many pages there are. Start at [Open].
package library

import (
	"context"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/text/markdown"
)

// Library is every readable page at one moment.
type Library struct {
	entries []catalog.Entry
	bySlug  map[string][]int
}

// Open reads the catalog.
func Open(ctx context.Context, pages *catalog.Catalog) (*Library, error) {
	entries, err := pages.List(ctx, catalog.Filter{})
	if err != nil {
		return nil, err
	}
	return newLibrary(entries), nil
}

func newLibrary(entries []catalog.Entry) *Library {
	l := &Library{entries: entries, bySlug: make(map[string][]int, len(entries))}
	for i, entry := range entries {
		slug := strings.ToLower(string(entry.Slug))
		l.bySlug[slug] = append(l.bySlug[slug], i)
	}
	return l
}

// Named gives the pages that a slug in `related`, `sources` or a link stands for: one of each type at most.
func (l *Library) Named(slug string) []catalog.Entry {
	var found []catalog.Entry
	for _, i := range l.bySlug[strings.ToLower(slug)] {
		found = append(found, l.entries[i])
	}
	return found
}

// Get gives one page.
func (l *Library) Get(ref page.Ref) (catalog.Entry, bool) {
	for _, entry := range l.Named(string(ref.Slug)) {
		if entry.Type == ref.Type {
			return entry, true
		}
	}
	return catalog.Entry{}, false
}

// Follow gives the page that a link in the body of from leads to.
func (l *Library) Follow(from page.Ref, link markdown.Link) (catalog.Entry, bool) {
	if link.Wiki {
		for _, entry := range l.Named(page.LinkedSlug(link)) {
			if entry.Ref != from {
				return entry, true
			}
		}
		return catalog.Entry{}, false
	}
	to, ok := from.Follow(link)
	if !ok {
		return catalog.Entry{}, false
	}
	return l.Get(to)
}
