package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/lint"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/fault"
)

func lintCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "lint",
		Short: "Find unreadable pages, dead links, stale anchors and near-duplicates",
		Long: `Check every page. Unreadable pages, dead links and stale anchors are errors,
and make the command exit 1. Missing summaries, missing reasoning and
near-duplicates are warnings.`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, p *source.Project, _ []string) error {
			findings, err := lint.Run(ctx, p)
			if err != nil {
				return err
			}
			err = printResult(a, asJSON, findings, report.Lint(findings))
			if err == nil && slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Check.IsError() }) {
				return fault.New(fault.Failed, "correct them with `git ctx edit SLUG`", "some pages have errors")
			}
			return err
		}),
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}
