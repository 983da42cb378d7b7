// Package recall decides what a hook tells an agent without being asked: the index
// in [AtStart], and a file's pages in [ForFiles]. It says nothing twice in a session.
package recall

import (
	"context"
	"slices"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
)

const (
	pagesAtOnce = 3
	filesAtOnce = 20
)

// ForFiles gives the pages anchored to files that the agent has just read or
// edited, and counts those left out. Paths start at the top of the work tree.
func ForFiles(ctx context.Context, l *library.Library, sessionID string, paths []string) (answers []library.Answer, omitted int, err error) {
	told := memoryOf(l.Host, sessionID)
	var places []anchor.Target
	for _, path := range paths {
		if place, err := anchor.FileTarget(path); err == nil && place.Path != "." && len(places) < filesAtOnce && !told.has("file "+place.Path) {
			places = append(places, place)
		}
	}
	if len(places) == 0 {
		return nil, 0, nil
	}
	matches, err := l.About(ctx, places...)
	// A file is claimed only once it has pages, so one that gains its first is not passed over.
	if len(matches) == 0 || len(slices.DeleteFunc(places, func(place anchor.Target) bool { return !told.claim("file " + place.Path) })) == 0 {
		return nil, 0, err
	}
	for _, m := range matches {
		if m.Superseded() {
			m = library.Answer{Page: l.Successor(ctx, m.Page)}
		}
		switch key := "page " + m.Path; {
		case told.has(key):
		case len(answers) == pagesAtOnce:
			omitted++
		case told.claim(key):
			m.Reasoning = l.Explain(m.Entry)
			answers = append(answers, m)
		}
	}
	return answers, omitted, nil
}
