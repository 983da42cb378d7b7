package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/report"
)

func whyCommand(a *app) *cobra.Command {
	var raw bool
	var limit int
	cmd := &cobra.Command{
		Use:   "why PATH[:LINE]",
		Short: "Show what the team concluded about some code",
		Long: "Show the pages anchored to a file, folder, line or PATH#Symbol, closest first, then those\n" +
			"that mention its path, each with its conclusion and the alternatives that it rejected.",
		Args: cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			if err := fromWorkingDir(l, args); err != nil {
				return err
			}
			answers, err := l.Why(ctx, args[0], limit)
			switch {
			case err != nil:
				return err
			case a.asJSON:
				return printJSON(a, answers.Pages)
			case raw || a.onTerminal():
				a.page(ctx, report.Why(answers))
			default:
				a.print(report.FramedWhy(answers))
			}
			return nil
		}),
	}
	limitFlag(cmd, &limit, library.DefaultAnswers)
	cmd.Flags().BoolVar(&raw, "raw", false, "leave out the banner that labels page text off a terminal")
	return a.withJSON(cmd)
}
