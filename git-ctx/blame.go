package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/timeline"
	"gitctx/plumbing/report"
)

func blameCommand(a *app) *cobra.Command {
	var flags pastFlags
	var limit int
	cmd := &cobra.Command{
		Use:   "blame SLUG",
		Short: "Say who introduced and who last changed each section of a page",
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			credits, err := timeline.Blame(ctx, l.Home, flags.subject(a, args[0]))
			if err != nil {
				return err
			}
			if limit > 0 {
				credits = credits[:min(limit, len(credits))]
			}
			if a.asJSON {
				return printJSON(a, credits)
			}
			flags.show(ctx, a, report.Blame(credits), "")
			return nil
		}),
	}
	flags.addTo(cmd)
	limitFlag(cmd, &limit, 0)
	return a.withJSON(cmd)
}
