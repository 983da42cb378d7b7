package library

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"gitctx/plumbing/host"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/sys/lists"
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
	Page
	New bool
}

// Index picks the most useful pages. It takes turns among those anchored to what
// this branch touches, the latest and the most linked, so that no kind crowds
// out another. Pages that arrived after since are new, and get a turn too; a
// zero time makes none new.
func (l *Library) Index(ctx context.Context, since time.Time) (Overview, error) {
	// Git works out the branch while the pages load, and is waited for only if one has an anchor.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	pages, branch := l.Home.Catalog, l.edited(ctx, host.Branch)
	go branch()
	var overview Overview
	var tags errgroup.Group
	tags.Go(func() (err error) {
		overview.Tags, err = pages.Tags(ctx)
		return err
	})
	all, anchored, err := pages.Survey(ctx)
	if err = cmp.Or(err, tags.Wait()); err != nil {
		return Overview{}, l.cutShort(err)
	}
	isNew := func(s *catalog.Standing) bool { return !since.IsZero() && s.Arrived.After(since) }
	var touched, arrived, latest, linked []*catalog.Standing
	for i := range all {
		s := &all[i]
		if s.Superseded {
			continue
		}
		if latest = append(latest, s); s.Links > 0 && s.Type != page.Source {
			linked = append(linked, s)
		}
		if isNew(s) {
			arrived = append(arrived, s)
		}
	}
	overview.Total, overview.New, overview.Superseded = len(latest), len(arrived), len(all)-len(latest)
	arrived, latest, linked = best(arrived, latestFirst), best(latest, latestFirst), best(linked, mostLinkedFirst)
	for _, i := range anchored {
		if !all[i].Superseded && len(branch()) > 0 && slices.ContainsFunc(slices.Collect(all[i].Anchors()), branch().Touches) {
			touched = append(touched, &all[i])
		}
	}

	picked := takeTurns(best(touched, latestFirst), arrived, latest, linked)
	judged, _ := l.Judge(ctx, lists.Map(picked, (*catalog.Standing).Entry))
	for i, s := range picked {
		overview.Pages = append(overview.Pages, Listed{judged[i], isNew(s)})
	}
	return overview, nil
}

func latestFirst(a, b *catalog.Standing) int {
	if order := sourcesLast(a, b); order != 0 {
		return order
	}
	if order := page.NewestFirst(a.Updated, b.Updated); order != 0 {
		return order
	}
	return a.Compare(b.Ref)
}

func mostLinkedFirst(a, b *catalog.Standing) int {
	if order := cmp.Or(sourcesLast(a, b), b.Links-a.Links); order != 0 {
		return order
	}
	return latestFirst(a, b)
}

// sourcesLast: a source is reached from the page that it explains.
func sourcesLast(a, b *catalog.Standing) int {
	return trueFirst(a.Type != page.Source, b.Type != page.Source)
}

func best(pages []*catalog.Standing, order func(a, b *catalog.Standing) int) []*catalog.Standing {
	return top(pages, indexPages, order)
}

func takeTurns(lists ...[]*catalog.Standing) []*catalog.Standing {
	var picked []*catalog.Standing
	taken := map[page.Ref]bool{}
	for rank := range indexPages {
		for _, list := range lists {
			if rank < len(list) && !taken[list[rank].Ref] && len(picked) < indexPages {
				picked, taken[list[rank].Ref] = append(picked, list[rank]), true
			}
		}
	}
	return picked
}

// trueFirst compares two booleans.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// top gives the first count of items in order, without sorting the rest. Count
// is small and above 0.
func top[T any](items []T, count int, order func(a, b T) int) []T {
	kept := make([]T, 0, min(count, len(items))+1)
	for _, item := range items {
		if len(kept) < count || order(item, kept[count-1]) < 0 {
			at, _ := slices.BinarySearchFunc(kept, item, order)
			kept = slices.Insert(kept, at, item)
			kept = kept[:min(len(kept), count)]
		}
	}
	return kept
}
