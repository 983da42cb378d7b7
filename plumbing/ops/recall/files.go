// Package recall decides what a hook tells an agent without being asked:
// the index in [AtStart], and a file's pages in [ForFiles]. Both give framed
// text, or "" when there is nothing to say, and say nothing twice in a session.
package recall

import (
	"context"
	"slices"
	"time"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/catalog"
)

const (
	pagesAtOnce = 3
	filesAtOnce = 20

	// patience bounds the wait for git, which only code that changed can cause.
	patience = time.Second
)

// ForFiles gives the pages anchored to files that the agent has just read or
// edited. Paths are absolute, or start at the top of the work tree.
func ForFiles(ctx context.Context, p *source.Project, sessionID string, paths []string) (string, error) {
	told := memoryOf(p.Workspace, sessionID)
	var files []string
	var places []anchor.Target
	for _, path := range paths {
		place, err := anchor.FileTarget(anchor.Relative(p.Root, p.Root, path))
		if err == nil && place.Path != "." && len(files) < filesAtOnce && !told.has("file "+place.Path) {
			files, places = append(files, place.Path), append(places, place)
		}
	}
	if len(files) == 0 {
		return "", nil
	}
	pages := p.Catalog
	entries, err := pages.AnchoredWhere(ctx, anchor.Sieve(ctx, p.Workspace, files))
	entries = slices.DeleteFunc(entries, func(e catalog.Entry) bool { return told.has("page " + e.Path) })
	if err != nil || len(entries) == 0 {
		return "", err
	}
	matches := about(ctx, p, entries, places)
	// A file is claimed only once it has pages, so one that gains its first is not passed over.
	if len(matches) == 0 || len(slices.DeleteFunc(files, func(file string) bool { return !told.claim("file " + file) })) == 0 {
		return "", nil
	}
	var answers []library.Answer
	omitted := 0
	drifts, _ := p.Drift(ctx)
	for _, m := range matches {
		m = successorOf(ctx, p, pages, m)
		m.Drift = drifts.Of(m.Ref)
		key := "page " + m.Path
		switch {
		case !p.HasFile(m.Ref), told.has(key):
		case len(answers) == pagesAtOnce:
			omitted++
		case told.claim(key):
			answers = append(answers, library.Answer{Match: m, Reasoning: library.ReasoningOf(p.Files, m.Ref)})
		}
	}
	return report.Recall(answers, omitted), nil
}

// about falls back on the pages without verdicts when judging takes too long.
func about(ctx context.Context, p *source.Project, entries []catalog.Entry, places []anchor.Target) []library.Match {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	matches, err := library.About(ctx, p.Workspace, entries, places)
	if err != nil {
		for _, e := range entries {
			matches = append(matches, library.Match{Entry: e, Unknown: true})
		}
	}
	return matches
}

// successorOf puts the page that replaced a retired one in its place.
func successorOf(ctx context.Context, p *source.Project, pages *catalog.Catalog, m library.Match) library.Match {
	const longestChain = 10
	entry := m.Entry
	for range longestChain {
		if !entry.Superseded() {
			break
		}
		if next, ok, _ := pages.Get(ctx, entry.SupersededBy[0]); ok {
			entry = next
		}
	}
	if entry.Ref == m.Ref {
		return m
	}
	stale := library.Marks(ctx, p.Workspace, []catalog.Entry{entry})
	return library.Match{Entry: entry, Marks: stale[entry.Ref]}
}
