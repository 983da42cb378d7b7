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
		RunE: a.inProject(func(ctx context.Context, p *source.Project, args []string) error {
			ref, err := p.Find(args[0], string(pageType))
			if errors.Is(err, source.ErrNoPage) && !strings.Contains(args[0], "/") {
				if pageType == "" {
					fix := fmt.Sprintf("start it with `git ctx edit %s --type concept` (or another type), or %s", args[0], fault.FixOf(err))
					return fault.New(fault.Failed, fix, "%w", err)
				}
				ref, err = page.NewRef(string(pageType), args[0])
			}
			if err != nil {
				return err
			}
			return a.edit(ctx, p, ref)
		}),
	}
	typeFlag(cmd, &pageType)
	return cmd
}

func (a *app) edit(ctx context.Context, p *source.Project, ref page.Ref) error {
	opened, err := p.Files.Read(ref)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return a.editText(ctx, p, ref, opened, func(ctx context.Context, edited []byte) error {
		if bytes.Equal(edited, opened) {
			a.print("No changes\n")
			return nil
		}
		if len(bytes.TrimSpace(edited)) == 0 {
			a.print("The file is empty, so nothing was changed. `git ctx rm` removes a page.\n")
			return nil
		}
		written, err := edit.SaveEdited(ctx, p, ref, opened, edited)
		if err == nil {
			a.print(report.Written(written))
		}
		return err
	})
}
