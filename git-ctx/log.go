package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/timeline"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
)

func logCommand(a *app) *cobra.Command {
	var only page.Type
	var limit int
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List the team's commits, as of the last pull or push",
		Args:  cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, l *library.Library, _ []string) error {
			entries, err := timeline.Log(ctx, l.Home, only, limit)
			return pageResult(ctx, a, entries, err, report.Log)
		}),
	}
	typeFlag(cmd, &only)
	limitFlag(cmd, &limit, 0)
	return a.withJSON(cmd)
}
