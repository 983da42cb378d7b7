package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/timeline"
	"gitctx/plumbing/report"
)

func diffCommand(a *app) *cobra.Command {
	var flags pastFlags
	var r timeline.Range
	cmd := &cobra.Command{
		Use:   "diff SLUG",
		Short: "Show a page's latest change, or compare two versions",
		Long: `Show a page's latest change, or compare two versions, by field and by section.

A REV is a commit (a4b2c1d3, HEAD~2) or the end of a day (2026-07-28).`,
		Args: cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			r.Subject = flags.subject(a, args[0])
			comparison, err := timeline.Diff(ctx, l.Home, r)
			if err != nil {
				return err
			}
			if a.asJSON {
				return printJSON(a, comparison)
			}
			flags.show(ctx, a, report.Comparison(comparison), report.LocalEdits(comparison, "add --local"))
			return nil
		}),
	}
	cmd.Flags().StringVar(&r.From, "from", "", "the older version, as of `REV` (default: the one before)")
	cmd.Flags().StringVar(&r.To, "to", "", "the newer version, as of `REV` (default: the latest)")
	cmd.Flags().BoolVar(&r.Local, "local", false, "take the local file as the newer version")
	cmd.Flags().BoolVar(&r.Blame, "blame", false, "say who wrote each section that differs")
	cmd.Flags().StringVar(&r.Section, "section", "", "show only the section with this `HEADING`")
	cmd.MarkFlagsMutuallyExclusive("to", "local")
	flags.addTo(cmd)
	return a.withJSON(cmd)
}
