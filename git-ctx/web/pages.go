package web

import (
	"net/http"
	"slices"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
)

const (
	rowsPerScreen = 50
	tagsShown     = 40
)

type pagesData struct {
	Filter   library.Filter
	Types    []page.Type
	PerType  map[page.Type]int
	Total    int
	Rows     []library.Page
	Pager    pager
	Tags     []library.TagCount
	MoreTags int
	Problems []page.ParseError
}

func (s *server) pages(r *http.Request) (view, error) {
	ctx, query := r.Context(), r.URL.Query()
	d := pagesData{Filter: library.Filter{Tag: query.Get("tag")}, Types: page.Types[:], PerType: map[page.Type]int{}}
	entries, problems, err := s.library.List(ctx, d.Filter)
	if err != nil {
		return view{}, err
	}
	d.Total, d.Problems = len(entries), problems
	for _, entry := range entries {
		d.PerType[entry.Type]++
	}
	if name := query.Get("type"); name != "" {
		if d.Filter.Type, err = page.ParseType(name); err != nil {
			return view{}, errNoView
		}
		entries = slices.DeleteFunc(entries, func(e library.Entry) bool { return e.Type != d.Filter.Type })
	}
	slices.SortStableFunc(entries, func(a, b library.Entry) int { return page.NewestFirst(a.Updated, b.Updated) })
	entries, d.Pager = screenOf(r.URL, rowsPerScreen, entries)
	d.Rows, _ = s.library.Judge(ctx, entries)

	if d.Tags, err = s.library.Tags(ctx); err != nil {
		return view{}, err
	}
	if len(d.Tags) > tagsShown && !query.Has("tags") {
		d.Tags, d.MoreTags = d.Tags[:tagsShown], len(d.Tags)-tagsShown
	}
	return view{template: "pages", Title: "Pages", Section: "pages", Data: d}, err
}
