package library

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/catalog"
)

// Hit is a page that a search found.
type Hit struct {
	catalog.Hit
	anchor.Marks
}

// Search finds pages, and marks the stale ones. With a filter and no text, it
// gives the latest pages that pass the filter.
func Search(ctx context.Context, p *source.Project, q catalog.Query) ([]Hit, error) {
	find := p.Catalog.Search
	if strings.TrimSpace(q.Text) == "" && q.Filter != (catalog.Filter{}) {
		find = func(ctx context.Context, q catalog.Query) ([]catalog.Hit, error) { return latest(ctx, p.Catalog, q) }
	}
	found, err := find(ctx, q)
	if err != nil {
		return nil, err
	}
	entries := make([]catalog.Entry, len(found))
	for i, hit := range found {
		entries[i] = hit.Entry
	}
	p.MarkDrift(ctx, entries)
	stale := staleMarks(ctx, p.Workspace, entries)
	hits := make([]Hit, len(found))
	for i, hit := range found {
		hit.Entry = entries[i]
		hits[i] = Hit{hit, stale[hit.Ref]}
	}
	return hits, nil
}

func latest(ctx context.Context, pages *catalog.Catalog, q catalog.Query) ([]catalog.Hit, error) {
	entries, err := pages.List(ctx, q.Filter)
	slices.SortFunc(entries, func(a, b catalog.Entry) int {
		return cmp.Or(TrueFirst(!a.Superseded(), !b.Superseded()), NewestFirst(a.Updated, b.Updated), a.Compare(b.Ref))
	})
	hits := make([]catalog.Hit, min(len(entries), q.Hits()))
	for i := range hits {
		hits[i].Entry = entries[i]
	}
	return hits, err
}
