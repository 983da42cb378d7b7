package main

import (
	"context"
	"slices"

	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source"
)

// mergeRequired shows the conflicts of the given pages, which lets the model's
// next write resolve them. Without any it is empty.
func (s *workplace) mergeRequired(ctx context.Context, refs []page.Ref) (string, error) {
	if len(refs) == 0 {
		return "", nil
	}
	conflicts, err := source.Conflicts(ctx, s.library.Home)
	if err != nil {
		return "", err
	}
	wanted := make(map[page.Ref]bool, len(refs))
	for _, ref := range refs {
		wanted[ref] = true
	}
	text, shown := report.MergeRequired(slices.DeleteFunc(conflicts, func(c source.Conflict) bool { return !wanted[c.Ref] }))
	return text, s.seen.Conflicts.Mark(s.library.Home, shown)
}
