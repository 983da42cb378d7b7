package library

import (
	"context"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/catalog"
)

// List gives the pages that pass the filter, and every file in a page folder
// that cannot be read as a page.
func List(ctx context.Context, p *source.Project, filter catalog.Filter) ([]catalog.Entry, []page.ParseError, error) {
	entries, err := p.Catalog.List(ctx, filter)
	if err != nil {
		return nil, nil, err
	}
	p.MarkDrift(ctx, entries)
	unreadable, err := p.Catalog.Problems(ctx)
	if err != nil {
		return nil, nil, err
	}
	snapshot, err := p.Files.Scan()
	if err != nil {
		return nil, nil, err
	}
	for _, stray := range snapshot.Strays {
		unreadable = append(unreadable, page.ParseError{Path: stray.Path, Cause: stray.Cause})
	}
	return entries, unreadable, nil
}
