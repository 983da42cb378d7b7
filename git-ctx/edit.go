package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/fault"
)

func editCommand(a *app) *cobra.Command {
	var pageType page.Type
	cmd := &cobra.Command{
		Use:   "edit SLUG",
		Short: "Open a page in your editor; with --type, start a new one",
		Long: `Open a page in git's editor. With --type, a page that does not exist is created.

If the page changes while you have it open, both changes are merged.`,
		Args: cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			ref, err := l.Home.Find(args[0], pageType)
			if errors.Is(err, source.ErrNoPage) && !strings.Contains(args[0], "/") {
				if pageType == "" {
					fix := fmt.Sprintf("start it with `git ctx edit %s --type concept` (or another type), or %s", args[0], fault.FixOf(err))
					return fault.New(fault.Failed, fix, "%w", err)
				}
				ref, err = l.Home.NewRef(string(pageType), args[0])
			}
			if err != nil {
				return err
			}
			return a.edit(ctx, l, ref)
		}),
	}
	typeFlag(cmd, &pageType)
	return cmd
}

func (a *app) edit(ctx context.Context, l *library.Library, ref page.Ref) error {
	opened, err := l.Home.Files.Read(ref)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return a.editText(ctx, l, ref, opened, func(ctx context.Context, edited []byte) error {
		if bytes.Equal(edited, opened) {
			a.print("No changes\n")
			return nil
		}
		if len(bytes.TrimSpace(edited)) == 0 {
			a.print("The file is empty, so nothing was changed. `git ctx rm` removes a page.\n")
			return nil
		}
		written, err := edit.SaveEdited(ctx, l.Home, ref, opened, edited)
		if err == nil {
			a.print(report.Written(written))
		}
		return err
	})
}
