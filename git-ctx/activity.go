package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/activity"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/report"
)

func activityCommand(a *app) *cobra.Command {
	var limit int
	var offline bool
	cmd := &cobra.Command{
		Use:   "activity",
		Short: "Show who pushed and who pulled, and with which client",
		Args:  cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, l *library.Library, _ []string) error {
			if !offline {
				if err := activity.Fetch(ctx, l.Home); err != nil && ctx.Err() == nil {
					a.warn("warning: showing the activity as last fetched: " + report.Error(err))
				}
			}
			events, err := activity.List(ctx, l.Home, limit)
			return pageResult(ctx, a, events, err, report.Activity)
		}),
	}
	cmd.Flags().BoolVar(&offline, "offline", false, "show what was last fetched, without asking the server")
	limitFlag(cmd, &limit, 50)
	return a.withJSON(cmd)
}
