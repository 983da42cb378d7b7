package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
)

func staleCommand(a *app) *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "stale",
		Short: "List the pages whose code has changed",
		Args:  cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, l *library.Library, _ []string) error {
			pages, err := l.Stale(ctx)
			if err = pageResult(ctx, a, pages, err, report.Stale); err == nil && check && len(pages) > 0 {
				return fault.New(fault.Failed, "", "%d page(s) are stale or could not be checked", len(pages))
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&check, "check", false, "exit with 1 if any page is stale")
	return a.withJSON(cmd)
}
