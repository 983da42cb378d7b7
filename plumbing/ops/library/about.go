package library

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/lists"
)

// Answer is a page about some code, with what it concluded.
type Answer struct {
	Page
	// Closest is the anchor that ties it to that code; nil if it only mentions the path.
	Closest *anchor.Verdict `json:"closest,omitempty"`
	// Names is the path or symbol in its prose that does so instead, and Tie is how.
	Names string     `json:"names,omitempty"`
	Tie   anchor.Tie `json:"-"`
	Reasoning
}

// About gives the pages with an anchor that is now at one of the places: the closest
// first, and superseded pages last. Those whose prose names the code follow.
// Their Reasoning is left to [Library.Explain].
func (l *Library) About(ctx context.Context, places ...anchor.Target) ([]Answer, error) {
	paths := lists.Map(places, func(place anchor.Target) string { return place.Path })
	anchored, err := l.about(ctx, places, anchor.Sieve(ctx, l.Host, paths))
	if err != nil {
		return nil, err
	}
	return l.withInferred(ctx, anchored, paths, anchor.RecentCommits)
}

func (l *Library) about(ctx context.Context, places []anchor.Target, mayBeThere func(page.Anchor) bool) ([]Answer, error) {
	entries, err := l.Home.Catalog.Anchored(ctx, mayBeThere)
	if err != nil || len(entries) == 0 {
		return nil, l.cutShort(err)
	}
	pages, _ := l.Judge(ctx, entries)
	type ranked struct {
		Answer
		closeness
	}
	var found []ranked
	for _, p := range pages {
		best := ranked{Page: p}
		for i, v := range p.Anchors {
			for _, place := range places {
				if c, ok := closenessOf(v, place); ok && (best.Closest == nil || c.compare(best.closeness) < 0) {
					best.Closest, best.closeness = &p.Anchors[i], c
				}
			}
		}
		if best.Closest != nil {
			found = append(found, best)
		}
	}
	slices.SortStableFunc(found, func(a, b ranked) int {
		return cmp.Or(trueFirst(!a.Superseded(), !b.Superseded()), a.compare(b.closeness), b.Updated.Compare(a.Updated))
	})
	return lists.Map(found, func(f ranked) Answer { return f.Answer }), nil
}

// closeness orders anchors by tier, then by a distance that suits the tier.
type closeness struct{ tier, distance int }

const (
	atTheLine = iota
	wholeTarget
	insideTarget
	leftTarget // the anchor names it, but the code is no longer there
	aroundTarget
)

func (c closeness) compare(other closeness) int {
	return cmp.Or(c.tier-other.tier, c.distance-other.distance)
}

func closenessOf(v anchor.Verdict, place anchor.Target) (closeness, bool) {
	named, err := anchor.ParseTarget(v.Ref)
	switch line := place.Lines.Start; {
	case err != nil:
	case v.Path == place.Path && named.Kind >= anchor.File:
		return closeness{tier: wholeTarget}, true
	case v.Path == place.Path && v.Start > 0 && line > 0:
		if v.Start <= place.Lines.End && line <= v.End {
			return closeness{atTheLine, v.End - v.Start}, true
		}
		return closeness{insideTarget, v.Distance(line)}, true
	case anchor.Within(v.Path, place.Path) && v.State != anchor.Gone:
		return closeness{insideTarget, strings.Count(v.Path, "/")}, true
	case anchor.Within(v.Path, place.Path), anchor.Within(named.Path, place.Path):
		return closeness{tier: leftTarget}, true
	case anchor.Within(place.Path, v.Path):
		return closeness{aroundTarget, -len(v.Path)}, true
	}
	return closeness{}, false
}

// Successor gives the page at the end of a retired page's line, or that page itself.
func (l *Library) Successor(ctx context.Context, p Page) Page {
	entry := p.Entry
	for entry.Superseded() && entry.Source == l.Home.Name {
		next, err := l.Home.Catalog.Entry(ctx, entry.SupersededBy[0])
		if err != nil {
			break
		}
		entry = next
	}
	if entry.Ref == p.Ref {
		return p
	}
	judged, _ := l.Judge(ctx, []Entry{entry})
	return judged[0]
}
