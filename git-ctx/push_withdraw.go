package main

import (
	"cmp"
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
	return cmp.Or(printResult(a, o.asJSON, withdrawn, report.Withdrawn(withdrawn, pulled, mostPulledRows)), err)
}
