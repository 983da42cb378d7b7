package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
)

func verifyCommand(a *app) *cobra.Command {
	var kind page.Type
	var how edit.Repin
	cmd := &cobra.Command{
		Use:   "verify SLUG",
		Short: "Record that a page is still true of the code as it is now",
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			ref, err := l.Home.Find(args[0], kind)
			if err != nil {
				return err
			}
			if err := fromWorkingDir(l, how.Code); err != nil {
				return err
			}
			verified, err := edit.Verify(ctx, l, ref, how)
			if err != nil {
				return err
			}
			return printResult(a, verified, report.Verified(verified))
		}),
	}
	typeFlag(cmd, &kind)
	cmd.Flags().StringArrayVar(&how.Code, "code", nil, "anchor the page to this `REF` instead; repeat for several")
	cmd.Flags().BoolVar(&how.DropGone, "drop-gone", false, "remove the anchors whose code is gone")
	return a.withJSON(cmd)
}
