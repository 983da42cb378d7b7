package main

import (
	"context"

	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/report"
)

type pullArguments struct {
	Full bool `arg:"full" help:"Check every page and restore missing files"`
}

func pullTool() tool {
	return newTool("ctx_pull", writes|idempotent|networked,
		"Fetch the team's newest pages. Call it when a session starts. Local edits are kept and merged.",
		func(ctx context.Context, s *workplace, args pullArguments) (string, error) {
			pulled, err := teamsync.Pull(ctx, s.library.Home, args.Full)
			if pulled == nil {
				return "", err
			}
			text := report.Pulled(pulled, report.FewRows)
			if err != nil {
				return text, err
			}
			conflicts, err := s.mergeRequired(ctx, pulled.Conflicts)
			return conflicts + text, err
		})
}
