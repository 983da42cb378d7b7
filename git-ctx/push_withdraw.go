package main

import (
	"cmp"
	"context"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/report"
)

func (a *app) withdraw(ctx context.Context, l *library.Library, o pushOptions) error {
	withdrawn, pulled, err := teamsync.Withdraw(ctx, l.Home, o.Slugs)
	if err != nil && len(withdrawn) == 0 {
		return err
	}
	return cmp.Or(printResult(a, withdrawn, report.Withdrawn(withdrawn, pulled, mostPulledRows)), err)
}
