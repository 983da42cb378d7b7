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
	Feature     string    `arg:"feature"`
	Tag         string    `arg:"tag"`
	Type        page.Type `arg:"type"`
	Slugs       []string  `arg:"slugs" help:"A deletion is sent only if named"`
	Message     string    `arg:"message"`
	DryRun      bool      `arg:"dry_run"`
	NoDistill   bool      `arg:"no_distill" help:"Skip the pause"`
	DistillDone bool      `arg:"distill_done"`
	SourceSlug  page.Slug `arg:"source_slug"`
	SourceBody  string    `arg:"source_body"`
	SessionID   string    `arg:"session_id" help:"Yours, from the session start"`
}

func pushTool() tool {
	return newTool("ctx_push", writes|destroys|networked,
		"Share the pages you wrote, or those of slugs or tag (alias feature), only when the user asks. "+
			"On PUSH_PAUSED or MERGE_REQUIRED, follow the steps given.", push)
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
