package main

import (
	"cmp"
	"context"
	"fmt"

	"gitctx/plumbing/ops/timeline"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
)

type storyArguments struct {
	Slug  string    `arg:"slug,required"`
	Type  page.Type `arg:"type"`
	Limit int       `arg:"limit"`
	Skip  int       `arg:"skip"`
}

func historyTool() tool {
	return newTool("ctx_history", readOnly,
		"Who changed a page, and when.",
		tellStory(timeline.Summaries))
}

func evolutionTool() tool {
	return newTool("ctx_evolution", readOnly,
		"A page's commits, with diffs.",
		tellStory(timeline.Diffs))
}

func tellStory(detail timeline.Detail) func(context.Context, *workplace, storyArguments) (string, error) {
	return func(ctx context.Context, s *workplace, args storyArguments) (string, error) {
		story, err := timeline.History(ctx, s.library.Home, timeline.Query{
			Name: args.Slug, Type: args.Type,
			Detail: detail, Skip: args.Skip, Limit: cmp.Or(args.Limit, 20), Budget: report.StoryBudget,
		})
		if err != nil {
			return "", err
		}
		older := report.OlderVersions(story, fmt.Sprintf("call again with skip: %d", story.Newer+len(story.Steps)))
		return report.FramedPast(report.Story(story), "call ctx_diff with this commit as `to`, and a `section`", older), nil
	}
}
