package web

import (
	"context"
	"net/http"
	"slices"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
)

const (
	rowsPerScreen = 50
	tagsShown     = 40
)

// row is a page in a list.
type row struct {
	catalog.Entry
	anchor.Marks
}

func (s *server) rows(ctx context.Context, entries []catalog.Entry) []row {
	stale := library.Marks(ctx, s.Workspace, entries)
	rows := make([]row, len(entries))
	for i, entry := range entries {
		rows[i] = row{entry, stale[entry.Ref]}
	}
	return rows
}

type pagesData struct {
	Filter   catalog.Filter
	Types    []page.Type
	PerType  map[page.Type]int
	Total    int
	Rows     []row
	Pager    pager
	Tags     []catalog.TagCount
	MoreTags int
	Problems []page.ParseError
}

func (s *server) pages(r *http.Request) (view, error) {
	ctx, query := r.Context(), r.URL.Query()
	d := pagesData{Filter: catalog.Filter{Tag: query.Get("tag")}, Types: page.Types[:], PerType: map[page.Type]int{}}
	entries, err := s.Catalog.List(ctx, d.Filter)
	if err != nil {
		return view{}, err
	}
	d.Total = len(entries)
	for _, entry := range entries {
		d.PerType[entry.Type]++
	}
	if name := query.Get("type"); name != "" {
		if d.Filter.Type, err = page.ParseType(name); err != nil {
			return view{}, errNoView
		}
		entries = slices.DeleteFunc(entries, func(e catalog.Entry) bool { return e.Type != d.Filter.Type })
	}
	slices.SortStableFunc(entries, func(a, b catalog.Entry) int { return library.NewestFirst(a.Updated, b.Updated) })
	entries, d.Pager = screenOf(r.URL, rowsPerScreen, entries)
	d.Rows = s.rows(ctx, entries)

	if d.Tags, err = s.Catalog.Tags(ctx); err != nil {
		return view{}, err
	}
	if len(d.Tags) > tagsShown && !query.Has("tags") {
		d.Tags, d.MoreTags = d.Tags[:tagsShown], len(d.Tags)-tagsShown
	}
	d.Problems, err = s.Catalog.Problems(ctx)
	return view{template: "pages", Title: "Pages", Section: "pages", Data: d}, err
}
