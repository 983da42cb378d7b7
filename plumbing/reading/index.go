package reading

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gitctx/plumbing/catalog"
	"gitctx/plumbing/codelink"
	"gitctx/plumbing/page"
	"gitctx/plumbing/workspace"
)

// indexPages is more pages than a served index has room for.
const indexPages = 400

// Overview is what a served index is made from.
type Overview struct {
	// Pages are the most useful first. None is superseded.
	Pages []Listed
	// Total, New and Superseded count all pages; Total leaves out the superseded.
	Total, New, Superseded int
	Tags                   []catalog.TagCount
}

// Listed is a page in the served index.
type Listed struct {
	catalog.Entry
	Stale, New bool

	standing catalog.Standing
}

// Index picks the most useful pages. It takes turns among those anchored to what
// this branch touches, the latest and the most linked, so that no kind crowds
// out another. Pages that arrived after since are new, and get a turn too; a
// zero time makes none new.
func Index(ctx context.Context, ws *workspace.Workspace, pages *catalog.Catalog, since time.Time) (Overview, error) {
	survey, err := pages.Survey(ctx)
	if err != nil {
		return Overview{}, err
	}
	var overview Overview
	touched, arrived := shortlist{order: latestFirst}, shortlist{order: latestFirst}
	latest, linked := shortlist{order: latestFirst}, shortlist{order: mostLinkedFirst}
	branch := branch{ws: ws}
	var l Listed
	for entry, standing := range survey {
		if len(entry.SupersededBy) > 0 {
			overview.Superseded++
			continue
		}
		overview.Total++
		l = Listed{Entry: entry, standing: standing, New: !since.IsZero() && standing.Arrived.After(since)}
		latest.offer(&l)
		if standing.Links > 0 {
			linked.offer(&l)
		}
		if l.New {
			overview.New++
			arrived.offer(&l)
		}
		if branch.touches(ctx, entry.Code) {
			touched.offer(&l)
		}
	}
	overview.Pages = takeTurns(touched.best(), arrived.best(), latest.best(), linked.best())

	entries := make([]catalog.Entry, len(overview.Pages))
	for i, l := range overview.Pages {
		entries[i] = l.Entry
	}
	stale := staleMarks(ctx, ws, entries)
	for i, l := range overview.Pages {
		overview.Pages[i].Stale = stale[l.Ref]
	}
	overview.Tags, err = pages.Tags(ctx)
	return overview, err
}

// staleMarks gives up on the marks rather than keep a list waiting for git.
func staleMarks(ctx context.Context, ws *workspace.Workspace, entries []catalog.Entry) map[page.Ref]bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return codelink.Marks(ctx, ws, entries)
}

// latestFirst counts an undated page, which was never pushed, as the latest.
func latestFirst(a, b *Listed) int {
	return cmp.Or(sourcesLast(a, b), byDate(&a.Entry, &b.Entry))
}

func byDate(a, b *catalog.Entry) int {
	return cmp.Or(firstIf(a.Updated.IsZero(), b.Updated.IsZero()), b.Updated.Compare(a.Updated), a.Compare(b.Ref))
}

func mostLinkedFirst(a, b *Listed) int {
	return cmp.Or(sourcesLast(a, b), b.standing.Links-a.standing.Links, latestFirst(a, b))
}

// sourcesLast: a source is reached from the page that it explains.
func sourcesLast(a, b *Listed) int { return firstIf(a.Type != page.Source, b.Type != page.Source) }

func firstIf(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// shortlist keeps the first [indexPages] of any number of pages.
type shortlist struct {
	order func(a, b *Listed) int
	pages []*Listed
	worst *Listed // of the last full list
}

func (s *shortlist) offer(l *Listed) {
	if s.worst != nil && s.order(l, s.worst) > 0 {
		return
	}
	if s.pages = append(s.pages, new(*l)); len(s.pages) == 2*indexPages {
		s.worst = s.best()[indexPages-1]
	}
}

func (s *shortlist) best() []*Listed {
	slices.SortFunc(s.pages, s.order)
	s.pages = s.pages[:min(len(s.pages), indexPages)]
	return s.pages
}

func takeTurns(lists ...[]*Listed) []Listed {
	var picked []Listed
	taken := map[page.Ref]bool{}
	for rank := range indexPages {
		for _, list := range lists {
			if rank < len(list) && !taken[list[rank].Ref] && len(picked) < indexPages {
				picked, taken[list[rank].Ref] = append(picked, *list[rank]), true
			}
		}
	}
	return picked
}
