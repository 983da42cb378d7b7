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
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List the team's commits, as of the last pull or push",
		Args:  cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, l *library.Library, _ []string) error {
			entries, err := timeline.Log(ctx, l.Home, only, limit)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(a, entries)
			}
			a.page(ctx, report.Log(entries))
			return nil
		}),
	}
	typeFlag(cmd, &only)
	limitFlag(cmd, &limit, 0)
	jsonFlag(cmd, &asJSON)
	return cmd
}
