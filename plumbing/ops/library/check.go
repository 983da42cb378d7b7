// Package library ties pages to the code that they are anchored to. [Check]
// says which pages the code has outgrown, and [Why] which pages explain a piece
// of code.
package library

import (
	"context"
	"slices"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/source/layout"
)

// Page is a page with a verdict on each of its anchors.
type Page struct {
	catalog.Entry
	anchor.Marks
	Anchors []anchor.Verdict `json:"anchors"`
}

// Check judges the anchors of each entry, and keeps their order. It costs
// nothing for entries that have none, and a stat for code that has not changed.
func Check(ctx context.Context, ws *layout.Workspace, entries []catalog.Entry) ([]Page, error) {
	return judgeWith(ctx, ws, entries, anchor.Judge)
}

// Explain is [Check] with the commits that made an anchor stale.
func Explain(ctx context.Context, ws *layout.Workspace, entries []catalog.Entry) ([]Page, error) {
	return judgeWith(ctx, ws, entries, anchor.Explain)
}

// Marks tells which entries are stale or unmerged, for lists. A mark is not worth failing
// a search for, so code that cannot be judged marks its page as unknown.
func Marks(ctx context.Context, ws *layout.Workspace, entries []catalog.Entry) map[page.Ref]anchor.Marks {
	pages, _ := Check(ctx, ws, entries)
	marks := map[page.Ref]anchor.Marks{}
	for _, p := range pages {
		marks[p.Ref] = p.Marks
	}
	return marks
}

// Stale lists the stale pages of a catalog, explained, and those that cannot be
// checked. A superseded page is expected to be out of date, and is left out.
func Stale(ctx context.Context, ws *layout.Workspace, pages *catalog.Catalog) ([]Page, error) {
	entries, err := pages.Anchored(ctx)
	if err != nil {
		return nil, err
	}
	judged, err := Explain(ctx, ws, slices.DeleteFunc(entries, catalog.Entry.Superseded))
	return slices.DeleteFunc(judged, func(p Page) bool { return !p.Stale && !p.Unknown }), err
}

type judge func(context.Context, *layout.Workspace, []page.Anchor) ([]anchor.Verdict, error)

func judgeWith(ctx context.Context, ws *layout.Workspace, entries []catalog.Entry, judge judge) ([]Page, error) {
	verdicts, err := judge(ctx, ws, anchorsOf(entries))
	pages := make([]Page, len(entries))
	for i, e := range entries {
		n := len(codeOf(e))
		pages[i] = Page{Entry: e, Anchors: verdicts[:n:n]}
		pages[i].Marks = anchor.MarksOf(pages[i].Anchors)
		verdicts = verdicts[n:]
	}
	return pages, err
}

// codeOf holds a hand-written page to the limit that writing enforces.
func codeOf(e catalog.Entry) []page.Anchor { return e.Code[:min(len(e.Code), anchor.MaxPerPage)] }

func anchorsOf(entries []catalog.Entry) []page.Anchor {
	anchors := make([]page.Anchor, 0, len(entries))
	for _, e := range entries {
		anchors = append(anchors, codeOf(e)...)
	}
	return anchors
}
