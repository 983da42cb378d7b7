package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
)

func mvCommand(a *app) *cobra.Command {
	var fromType, toType page.Type
	cmd := &cobra.Command{
		Use:   "mv SLUG NEW-SLUG",
		Short: "Rename a page; links to it are updated, and its history follows",
		Args:  cobra.ExactArgs(2),
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			from, err := l.Home.Find(args[0], fromType)
			if err != nil {
				return err
			}
			to, err := l.Home.NewRef(string(cmp.Or(toType, from.Type)), args[1])
			if err != nil {
				return fault.New(fault.Usage, "choose a slug such as retry-policy", "%w", err)
			}
			moved, err := edit.Move(ctx, l.Home, from, to)
			if err == nil {
				a.print(report.Moved(moved, report.AllRows))
			}
			return err
		}),
	}
	typeFlag(cmd, &fromType)
	cmd.Flags().Var((*typeValue)(&toType), "to-type", "also change its type")
	return cmd
}
