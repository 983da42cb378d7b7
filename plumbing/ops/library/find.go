package library

import (
	"cmp"
	"context"
	"slices"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
)

// DefaultHits is the limit of a query that has none.
const DefaultHits = catalog.DefaultHits

// Hit is a page that a search found, and where it matches best.
type Hit struct {
	Page
	// Score orders the hits of one query.
	Score   float64 `json:"score"`
	Section string  `json:"section"`
	Snippet string  `json:"snippet"`
}

// Find gives the best pages first. With a filter and no text, those are the latest that pass it.
func (l *Library) Find(ctx context.Context, q Query) ([]Hit, error) {
	var found []catalog.Hit
	for _, s := range l.sources {
		hits, err := s.Catalog.Search(ctx, q)
		if err != nil {
			return nil, l.cutShort(err)
		}
		for _, hit := range hits {
			hit.Source = s.Name
			found = append(found, hit)
		}
	}
	slices.SortStableFunc(found, func(a, b catalog.Hit) int { return cmp.Compare(b.Score, a.Score) })
	entries := make([]Entry, min(len(found), q.Hits()))
	for i := range entries {
		entries[i] = found[i].Entry
	}
	pages, _ := l.Judge(ctx, entries)
	hits := make([]Hit, len(pages))
	for i, p := range pages {
		hits[i] = Hit{p, found[i].Score, found[i].Section, found[i].Snippet}
	}
	return hits, nil
}

// List gives the pages that pass the filter, by folder and slug, and every file in
// a page folder that cannot be read as a page. It does not judge their code.
func (l *Library) List(ctx context.Context, filter Filter) (all []Entry, unreadable []page.ParseError, err error) {
	for _, s := range l.sources {
		entries, err := s.Catalog.List(ctx, filter)
		problems, problemsErr := s.Catalog.Problems(ctx)
		snapshot, scanErr := s.Files.Scan()
		if err = cmp.Or(err, problemsErr, scanErr); err != nil {
			return nil, nil, err
		}
		for i := range entries {
			entries[i].Source = s.Name
		}
		if unreadable = slices.Concat(unreadable, problems, snapshot.Strays); all == nil {
			all = entries
		} else {
			all = append(all, entries...)
		}
	}
	return all, unreadable, l.markDrift(ctx, all)
}
