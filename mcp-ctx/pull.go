package main

import (
	"context"

	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/report"
)

type pullArguments struct {
	Full bool `arg:"full"`
}

func pullTool() tool {
	return newTool("ctx_pull", writes|idempotent|networked,
		"Fetch and merge the team's pages. full: restore missing files.",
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
