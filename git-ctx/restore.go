package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
)

type restoreOptions struct {
	pageType     page.Type
	from         string
	list, forget bool
}

func restoreCommand(a *app) *cobra.Command {
	var o restoreOptions
	cmd := &cobra.Command{
		Use:   "restore SLUG",
		Short: "List a page's earlier versions, or bring one back",
		Long: `List a page's versions, or bring one back with --from. A page that is gone comes
back as it last was.

Versions are the server's, and any that was replaced or removed here before it was
pushed. Those local ones are kept for 90 days and never leave this machine.`,
		Args: cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			return a.restore(ctx, l, args[0], o)
		}),
	}
	cmd.Flags().StringVar(&o.from, "from", "", "bring back the version `REV` from the list")
	cmd.Flags().BoolVar(&o.list, "list", false, "only list the versions, even of a page that is gone")
	cmd.Flags().BoolVar(&o.forget, "forget", false, "erase the local versions for good")
	cmd.Flags().BoolVar(&a.asJSON, "json", false, "list the versions as JSON")
	cmd.MarkFlagsMutuallyExclusive("from", "forget", "list")
	cmd.MarkFlagsMutuallyExclusive("from", "forget", "json")
	typeFlag(cmd, &o.pageType)
	return cmd
}

func (a *app) restore(ctx context.Context, l *library.Library, slug string, o restoreOptions) error {
	past, err := edit.FindPast(ctx, l.Home, slug, o.pageType)
	switch {
	case err != nil:
		return err
	case o.forget:
		count, err := edit.Forget(ctx, l.Home, past.Ref)
		if err == nil {
			a.print(fmt.Sprintf("Erased %d local version(s) of %s\n", count, past.Path()))
		}
		return err
	case o.list || a.asJSON || past.Exists && o.from == "":
		return printResult(a, past.Versions, report.Versions(past))
	}
	version, err := edit.Restore(ctx, l.Home, past, o.from)
	if err == nil {
		a.print(fmt.Sprintf("Restored %s from %.8s\n", past.Path(), version.Rev))
	}
	return err
}
