package library

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/source/layout"
)

// Match is a page about some code.
type Match struct {
	Page
	// Closest is the anchor that ties it to that code; nil if it only mentions the path.
	Closest *anchor.Verdict `json:"closest,omitempty"`
}

// About judges entries, and gives those with an anchor that is now at one of
// the places: the closest first, and superseded pages last.
func About(ctx context.Context, ws *layout.Workspace, entries []catalog.Entry, places []anchor.Target) ([]Match, error) {
	pages, err := Check(ctx, ws, entries)
	if err != nil {
		return nil, err
	}
	type ranked struct {
		Match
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
		return cmp.Or(TrueFirst(!a.Superseded(), !b.Superseded()), a.compare(b.closeness), b.Updated.Compare(a.Updated))
	})
	matches := make([]Match, len(found))
	for i, f := range found {
		matches[i] = f.Match
	}
	return matches, nil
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
