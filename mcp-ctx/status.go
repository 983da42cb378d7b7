package main

import (
	"context"

	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/report"
)

type statusArguments struct {
	NoDrift bool `arg:"no_drift"`
}

func statusTool() tool {
	return newTool("ctx_status", readOnly|networked,
		"Unpushed, outdated and conflicting pages. no_drift: offline.",
		func(ctx context.Context, s *workplace, args statusArguments) (string, error) {
			state, err := teamsync.Status(ctx, s.library.Home, !args.NoDrift)
			if err != nil {
				return "", err
			}
			return report.Status(state, report.FewRows), nil
		})
}
