package codelink

import (
	"context"
	"slices"
	"strings"
	"sync"

	"gitctx/plumbing/anchor"
	"gitctx/plumbing/catalog"
	"gitctx/plumbing/page"
	"gitctx/plumbing/workspace"
)

// MadeStale lists the pages with an anchor whose code was intact until the
// commit at HEAD. It judges only anchors to the files of that commit.
func MadeStale(ctx context.Context, ws *workspace.Workspace, pages *catalog.Catalog) ([]page.Ref, error) {
	touched := sync.OnceValue(func() map[string]bool { return touchedByHead(ctx, ws) })
	inCommit := func(a page.Anchor) bool {
		target, err := anchor.ParseTarget(a.Ref)
		return err == nil && touched()[target.Path]
	}
	entries, err := pages.AnchoredWhere(ctx, inCommit)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, superseded)
	broken, err := anchor.BrokenByHead(ctx, ws, slices.DeleteFunc(anchorsOf(entries), func(a page.Anchor) bool { return !inCommit(a) }))
	var stale []page.Ref
	for _, e := range entries {
		if slices.ContainsFunc(e.Code, func(a page.Anchor) bool { return slices.Contains(broken, a) }) {
			stale = append(stale, e.Ref)
		}
	}
	return stale, err
}

// touchedByHead has the commit's files and the folders above them; none before the first commit.
func touchedByHead(ctx context.Context, ws *workspace.Workspace) map[string]bool {
	out, _ := ws.Host.Run(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "HEAD", "--")
	touched := map[string]bool{".": len(out) > 0}
	for name := range strings.SplitSeq(string(out), "\x00") {
		for ; name != ""; name = name[:max(strings.LastIndexByte(name, '/'), 0)] {
			touched[name] = true
		}
	}
	return touched
}
