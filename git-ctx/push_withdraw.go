package main

import (
	"cmp"
	"context"

	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source"
)

func (a *app) withdraw(ctx context.Context, p *source.Project, o pushOptions) error {
	withdrawn, pulled, err := teamsync.Withdraw(ctx, p, o.Slugs)
	if err != nil && len(withdrawn) == 0 {
		return err
	}
	return cmp.Or(printResult(a, o.asJSON, withdrawn, report.Withdrawn(withdrawn, pulled, mostPulledRows)), err)
}
