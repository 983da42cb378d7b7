package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
)

func rmCommand(a *app) *cobra.Command {
	var pageType page.Type
	cmd := &cobra.Command{
		Use:   "rm SLUG...",
		Short: "Remove pages, for the team too at the next push",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, l *library.Library, slugs []string) (err error) {
			// One mistyped slug removes nothing.
			refs := make([]page.Ref, len(slugs))
			for i, slug := range slugs {
				if refs[i], err = l.Home.FindKnown(slug, pageType); err != nil {
					return err
				}
			}
			for _, ref := range refs {
				removed, err := edit.Remove(ctx, l.Home, ref)
				if err != nil {
					return err
				}
				a.print(report.Removed(removed))
			}
			return nil
		}),
	}
	typeFlag(cmd, &pageType)
	return cmd
}
