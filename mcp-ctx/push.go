package main

import (
	"cmp"
	"context"

	"gitctx/plumbing/ops/handshake"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
)

type pushArguments struct {
	Feature     string    `arg:"feature" help:"The pages with this tag"`
	Tag         string    `arg:"tag" help:"Same as feature"`
	Type        page.Type `arg:"type"`
	Slugs       []string  `arg:"slugs" help:"These pages. A deletion is sent only if named here"`
	Message     string    `arg:"message"`
	DryRun      bool      `arg:"dry_run"`
	NoDistill   bool      `arg:"no_distill" help:"Do not pause for the reasoning"`
	DistillDone bool      `arg:"distill_done" help:"The steps of PUSH_PAUSED are done"`
	SourceSlug  page.Slug `arg:"source_slug" help:"The source page; needed with distill_done"`
	SourceBody  string    `arg:"source_body" help:"Writes that page too"`
	SessionID   string    `arg:"session_id" help:"Yours, from the session-start context"`
}

func pushTool() tool {
	return newTool("ctx_push", writes|destroys|networked,
		"Share the pages that you wrote, or that slugs or a tag select, when the user asks. It may answer PUSH_PAUSED, to ask once for the session's reasoning, "+
			"or MERGE_REQUIRED: follow the steps given, then call again.", push)
}

func push(ctx context.Context, s *workplace, args pushArguments) (string, error) {
	if args.Feature != "" && args.Tag != "" && args.Feature != args.Tag {
		return "", fault.New(fault.Usage, "give only one", "ctx_push: feature and tag are the same filter, but differ")
	}
	request := handshake.Request{
		Slugs: args.Slugs, Tag: cmp.Or(args.Feature, args.Tag), Type: args.Type, Message: args.Message, DryRun: args.DryRun, Own: &s.own,
		Session:    agentSession(args.SessionID),
		Skip:       args.NoDistill,
		Done:       args.DistillDone || args.SourceBody != "",
		Source:     args.SourceSlug,
		SourceBody: args.SourceBody,
		Seen:       &s.seen,
	}
	outcome, err := handshake.Push(ctx, s.library, request)
	if err != nil {
		// The source page may have been refused, which comes with its current text.
		return s.written(nil, err)
	}
	batch := outcome.Batch
	if args.DryRun {
		text := report.Preview(batch, report.FewRows) + report.Pushed(batch, nil, report.FewRows)
		if args.SourceBody != "" {
			text += "A real push would write the source page, and send it too.\n"
		}
		if outcome.Pause != nil {
			text += "A real push would first pause for the session's reasoning.\n"
		}
		return text, batch.Err()
	}
	if outcome.Pause != nil {
		return report.Paused(request, batch, outcome.Pause), nil
	}
	conflicts, err := s.mergeRequired(ctx, batch.Conflicts)
	text := report.AroundPush(batch, report.FewRows)
	if outcome.Pushed != nil {
		text = report.Preview(batch, report.FewRows) + report.Pushed(batch, outcome.Pushed, report.FewRows)
	}
	if conflicts == "" {
		// Conflicts are put to the agent as a question, like the pause.
		err = cmp.Or(err, batch.Err())
	}
	return conflicts + text, err
}
