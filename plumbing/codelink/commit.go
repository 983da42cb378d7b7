package codelink

import (
	"context"
	"slices"
	"strings"

	"gitctx/plumbing/anchor"
	"gitctx/plumbing/catalog"
	"gitctx/plumbing/page"
	"gitctx/plumbing/workspace"
)

// MadeStale lists the pages with an anchor whose code was intact until the
// commit at HEAD. It judges only anchors to the files of that commit.
func MadeStale(ctx context.Context, ws *workspace.Workspace, pages *catalog.Catalog) ([]page.Ref, error) {
	var out []byte
	var gitErr error
	listed := make(chan struct{})
	go func() {
		defer close(listed)
		out, gitErr = ws.Host.Run(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "HEAD", "--")
	}()
	entries, err := pages.Anchored(ctx)
	if <-listed; err != nil {
		return nil, err
	}
	if gitErr != nil {
		return nil, gitErr
	}
	touched := map[string]bool{".": true}
	for name := range strings.SplitSeq(string(out), "\x00") {
		for ; name != ""; name = name[:max(strings.LastIndexByte(name, '/'), 0)] {
			touched[name] = true
		}
	}
	entries = slices.DeleteFunc(entries, superseded)
	all, owners := anchorsOf(entries)
	var anchors []page.Anchor
	var refs []page.Ref
	for i, a := range all {
		if target, err := anchor.ParseTarget(a.Ref); err == nil && touched[target.Path] {
			anchors, refs = append(anchors, a), append(refs, entries[owners[i]].Ref)
		}
	}
	broken, err := anchor.BrokenByHead(ctx, ws, anchors)
	var stale []page.Ref
	for _, i := range broken {
		stale = append(stale, refs[i])
	}
	return slices.Compact(stale), err
}
