package main

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/recall"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
)

func recallCommand(a *app) *cobra.Command {
	var stats bool
	var question recall.Question
	cmd := &cobra.Command{
		Use:   "recall [TEXT]",
		Short: "Show what a hook would hand an agent, and why",
		Long: "Show the pages that a new session would be handed for a prompt, a file or a shell command, with their\n" +
			"confidence, then the near misses. With --command, TEXT is the error that it printed. \"-\" reads TEXT\n" +
			"from standard input.",
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			question.Text = strings.Join(args, " ")
			if asked := len(args)+len(question.Paths) > 0 || question.Command != ""; asked == stats {
				return fault.New(fault.Usage, "see `git ctx recall -h`", "give TEXT, --path or --command, or else only --stats")
			}
			if stats {
				sums, err := recall.ReadStats(ctx, l)
				if err != nil {
					return err
				}
				return printResult(a, sums, report.RecallStats(sums))
			}
			if question.Text == "-" {
				const largest = 32 << 20
				text, err := io.ReadAll(io.LimitReader(a.stdin, largest))
				if question.Text = string(text); err != nil {
					return err
				}
			}
			if !recall.Enabled(l) {
				a.warn("Hooks give nothing here: recall = false\n")
			}
			candidates, err := recall.Preview(ctx, l, question)
			if err != nil {
				return err
			}
			return printResult(a, candidates, report.Candidates(candidates, !a.onTerminal()))
		}),
	}
	cmd.Flags().StringArrayVar(&question.Paths, "path", nil, "a `FILE` that is read, or FILE:LINE or FILE:FROM-TO")
	cmd.Flags().StringVar(&question.Command, "command", "", "a shell `COMMAND`, which is not run")
	cmd.Flags().BoolVar(&stats, "stats", false, "show what was recalled, opened and never came up, and the cost")
	return a.withJSON(cmd)
}
