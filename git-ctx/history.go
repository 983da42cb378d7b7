package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/timeline"
	"gitctx/plumbing/report"
	"gitctx/plumbing/text/frame"
)

func historyCommand(a *app) *cobra.Command {
	return storyCommand(a, "history SLUG", "List the commits that changed a page, through renames", timeline.Commits)
}

func evolutionCommand(a *app) *cobra.Command {
	return storyCommand(a, "evolution SLUG", "Show each commit of a page with its diff", timeline.Diffs)
}

func storyCommand(a *app, use, short string, detail timeline.Detail) *cobra.Command {
	var flags pastFlags
	var limit int
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			query := timeline.Query{Subject: flags.subject(a, args[0]), Detail: detail, Limit: limit}
			if a.asJSON {
				query.Detail = max(detail, timeline.Summaries)
			} else if detail == timeline.Diffs && flags.framed(a) {
				query.Budget = report.StoryBudget
			}
			story, err := timeline.History(ctx, l.Home, query)
			if err != nil {
				return err
			}
			if a.asJSON {
				return report.JSONList(story.Steps, a.print)
			}
			if detail == timeline.Commits {
				// Like the log, this holds no text of the page, and needs no banner.
				a.page(ctx, frame.Plain(report.Story(story)))
				return nil
			}
			footer := ""
			if len(story.Steps) != limit {
				footer = report.OlderVersions(story, addRaw)
			}
			flags.show(ctx, a, report.Story(story), footer)
			return nil
		}),
	}
	flags.addTo(cmd)
	limitFlag(cmd, &limit, 0)
	return a.withJSON(cmd)
}
