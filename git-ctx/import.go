package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/importer"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/report"
)

func importCommand(a *app) *cobra.Command {
	var request importer.Request
	cmd := &cobra.Command{
		Use:   "import DIR",
		Short: "Turn a folder of ADRs, RFCs or Obsidian notes into pages",
		Long: `Turn each Markdown, reStructuredText or AsciiDoc file under DIR into a page, and
point the links between them at the new pages. Every file is listed with its page,
or with the reason why it has none. Nothing is pushed, and DIR is not changed.

Run it again to bring in new and changed files. A page that someone has edited
since its import is never overwritten, a removed page stays removed, and an
older copy of a file does not replace the page of a newer one.`,
		Example: "  git ctx import docs/adr --dry-run\n  git ctx import ~/vault --type concept",
		Args:    cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			request.Dir = args[0]
			files, err := importer.Import(ctx, l, request)
			if err != nil {
				return err
			}
			return printResult(a, files, report.Import(files, request.DryRun))
		}),
	}
	typeFlag(cmd, &request.Type)
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "show what would happen, and write nothing")
	cmd.Flags().BoolVar(&request.Force, "force", false, "also import files that may be older than their pages, or whose pages were removed")
	return a.withJSON(cmd)
}
