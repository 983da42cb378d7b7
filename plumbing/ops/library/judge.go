package library

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"gitctx/plumbing/host"
	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
)

// Page is a page with all that bears on trusting it. What could not be checked is Unknown.
type Page struct {
	Entry
	anchor.Marks
	Anchors []anchor.Verdict `json:"anchors"`
}

// Judge says of each entry what its code and the server have done since it was
// written. It costs a stat for code that has not changed. The pages hold after an error too.
func (l *Library) Judge(ctx context.Context, entries []Entry) ([]Page, error) {
	return l.judge(ctx, entries, anchor.Judge)
}

func (l *Library) judge(ctx context.Context, entries []Entry, how func(context.Context, *host.Host, []page.Anchor) ([]anchor.Verdict, error)) ([]Page, error) {
	driftErr := l.markDrift(ctx, entries)
	verdicts, err := how(ctx, l.Host, l.anchorsOf(entries...))
	pages := make([]Page, len(entries))
	for i, e := range entries {
		n := len(l.anchorsOf(e))
		pages[i] = Page{Entry: e, Marks: anchor.MarksOf(verdicts[:n]), Anchors: verdicts[:n:n]}
		pages[i].Unknown = pages[i].Unknown || driftErr != nil
		verdicts = verdicts[n:]
	}
	return pages, errors.Join(err, driftErr)
}

func (l *Library) markDrift(ctx context.Context, entries []Entry) (failure error) {
	for _, s := range l.sources {
		drifts := sync.OnceValues(func() (source.Drifts, error) { return s.Drift(ctx) })
		for i := range entries {
			if e := &entries[i]; e.Source == s.Name {
				known, err := drifts()
				e.Drift, failure = known[e.Path], cmp.Or(failure, err)
			}
		}
	}
	return failure
}

// anchorsOf holds a hand-written page to the limit that writing enforces.
func (l *Library) anchorsOf(entries ...Entry) (anchors []page.Anchor) {
	for _, e := range entries {
		if e.Source == l.Home.Name {
			anchors = append(anchors, e.Code[:min(len(e.Code), anchor.MaxPerPage)]...)
		}
	}
	return anchors
}

// anchored leaves out superseded pages, which are expected to be out of date.
func (l *Library) anchored(ctx context.Context, test func(page.Anchor) bool) ([]Entry, error) {
	entries, err := l.Home.Catalog.Anchored(ctx, test)
	return slices.DeleteFunc(entries, Entry.Superseded), l.cutShort(err)
}

func anyAnchor(page.Anchor) bool { return true }

// Stale lists the stale pages, with the commits that made them so, and those that cannot be checked.
func (l *Library) Stale(ctx context.Context) ([]Page, error) {
	entries, err := l.anchored(ctx, anyAnchor)
	if err != nil {
		return nil, err
	}
	judged, err := l.judge(ctx, entries, anchor.Explain)
	return slices.DeleteFunc(judged, func(p Page) bool { return !p.Stale && !p.Unknown }), err
}

// MadeStale lists the pages with an anchor whose code was intact until the
// commit at HEAD. It judges only anchors to the files of that commit.
func (l *Library) MadeStale(ctx context.Context) ([]page.Ref, error) {
	edited := l.edited(ctx, host.LastCommit)
	inCommit := func(a page.Anchor) bool { return edited().Touches(a) }
	entries, err := l.anchored(ctx, inCommit)
	if err != nil {
		return nil, err
	}
	broken, err := anchor.BrokenByHead(ctx, l.Host, slices.DeleteFunc(l.anchorsOf(entries...), func(a page.Anchor) bool { return !inCommit(a) }))
	var stale []page.Ref
	for _, e := range entries {
		if slices.ContainsFunc(e.Code, func(a page.Anchor) bool { return slices.Contains(broken, a) }) {
			stale = append(stale, e.Ref)
		}
	}
	return stale, err
}

// edited asks git once, and only if need be. There is no range before the first commit.
func (l *Library) edited(ctx context.Context, over host.Range) func() anchor.Edited {
	return sync.OnceValue(func() anchor.Edited {
		names, _ := l.Host.Changes(ctx, over)
		return anchor.EditedFiles(names)
	})
}
