package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
)

// mostPulledRows keeps a first pull from scrolling its own outcome away.
const mostPulledRows = 200

func pullCommand(a *app) *cobra.Command {
	var full bool
	cmd := &cobra.Command{
		Use:   "pull",
		Short: "Get the team's new pages; local edits are kept and merged",
		Args:  cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, l *library.Library, _ []string) error {
			pulled, err := teamsync.Pull(ctx, l.Home, full)
			if pulled == nil {
				return err
			}
			if err == nil && len(pulled.Conflicts) > 0 {
				err = exitCode(fault.Conflict)
			}
			text := a.paintLines(ctx, report.Pulled(pulled, mostPulledRows), syncColor)
			return cmp.Or(printResult(a, pulled, text), err)
		}),
	}
	cmd.Flags().BoolVar(&full, "full", false, "check every page, and restore missing files")
	return a.withJSON(cmd)
}
