package main

import (
	"context"

	"gitctx/plumbing/ops/timeline"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
)

type diffArguments struct {
	Slug    string    `arg:"slug,required"`
	Type    page.Type `arg:"type"`
	From    string    `arg:"from"`
	To      string    `arg:"to"`
	Local   bool      `arg:"local"`
	Blame   bool      `arg:"blame"`
	Section string    `arg:"section"`
}

func diffTool() tool {
	return newTool("ctx_diff", readOnly,
		"Compare a page's versions, by default its latest change. from, to: commit or YYYY-MM-DD. local: unpushed edits.",
		func(ctx context.Context, s *workplace, args diffArguments) (string, error) {
			comparison, err := timeline.Diff(ctx, s.library.Home, timeline.Range{
				Name: args.Slug, Type: args.Type,
				From: args.From, To: args.To, Local: args.Local, Blame: args.Blame, Section: args.Section,
			})
			if err != nil {
				return "", err
			}
			return report.FramedPast(report.Comparison(comparison), "call again with a `section`",
				report.LocalEdits(comparison, "call again with local: true")), nil
		})
}
