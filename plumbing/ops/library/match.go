package library

import (
	"context"
	"slices"

	"gitctx/plumbing/host"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/text/search"
)

// Match is a page that a text may be about.
type Match = catalog.Match

// Match gives each source's few best pages for a text of any length, near misses
// included. They are not judged: most are never shown.
func (l *Library) Match(ctx context.Context, text string) (all []Match, err error) {
	cue := search.NewCue(text)
	for _, s := range l.sources {
		matches, err := s.Catalog.Match(ctx, cue)
		if err != nil {
			return nil, l.cutShort(err)
		}
		for _, m := range matches {
			m.Source = s.Name
			all = append(all, m)
		}
	}
	return all, nil
}

// OnBranch gives a test of whether a page is anchored to code that this branch has changed.
func (l *Library) OnBranch(ctx context.Context) func(Entry) bool {
	changed := l.edited(ctx, host.Branch)
	return func(e Entry) bool {
		anchors := l.anchorsOf(e)
		return len(anchors) > 0 && slices.ContainsFunc(anchors, changed().Touches)
	}
}
