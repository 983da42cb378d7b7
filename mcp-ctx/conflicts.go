package main

import (
	"context"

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
	conflicts, err := source.Conflicts(ctx, s.library.Home, refs...)
	if err != nil {
		return "", err
	}
	text, shown := report.MergeRequired(conflicts)
	return text, s.seen.Conflicts.Mark(s.library.Home, shown)
}
