package library

import (
	"context"
	"slices"
	"sync"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/source/layout"
)

// MadeStale lists the pages with an anchor whose code was intact until the
// commit at HEAD. It judges only anchors to the files of that commit.
func MadeStale(ctx context.Context, ws *layout.Workspace, pages *catalog.Catalog) ([]page.Ref, error) {
	edited := sync.OnceValue(func() anchor.Edited {
		names, _ := ws.Host.List(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "HEAD", "--") // none before the first commit
		return anchor.EditedFiles(names)
	})
	inCommit := func(a page.Anchor) bool { return edited().Touches(a) }
	entries, err := pages.AnchoredWhere(ctx, inCommit)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, catalog.Entry.Superseded)
	broken, err := anchor.BrokenByHead(ctx, ws, slices.DeleteFunc(anchorsOf(entries), func(a page.Anchor) bool { return !inCommit(a) }))
	var stale []page.Ref
	for _, e := range entries {
		if slices.ContainsFunc(e.Code, func(a page.Anchor) bool { return slices.Contains(broken, a) }) {
			stale = append(stale, e.Ref)
		}
	}
	return stale, err
}
