package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/lint"
	"gitctx/plumbing/report"
)

func lintCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint",
		Short: "Find unreadable pages, dead links, stale anchors and near-duplicates",
		Long: `Check every page. Unreadable pages, dead links and stale anchors are errors,
and make the command exit 1. Missing summaries, missing reasoning and
near-duplicates are warnings.`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, l *library.Library, _ []string) error {
			findings, err := lint.Run(ctx, l)
			if err != nil {
				return err
			}
			return cmp.Or(printResult(a, findings, report.Lint(findings)), lint.Err(findings))
		}),
	}
	return a.withJSON(cmd)
}
