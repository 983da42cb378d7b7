package main

import (
	"context"

	"gitctx/plumbing/project"
	"gitctx/plumbing/report"
	"gitctx/plumbing/teamsync"
)

func (a *app) withdraw(ctx context.Context, p *project.Project, o pushOptions) error {
	withdrawn, pulled, err := teamsync.Withdraw(ctx, p, o.Slugs)
	if err != nil && len(withdrawn) == 0 {
		return err
	}
	if err := printResult(a, o.asJSON, withdrawn, report.Withdrawn(withdrawn, pulled, mostPulledRows)); err != nil {
		return err
	}
	return err
}
