package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/activity"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/background"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
)

// backgroundCommand is what [background.Start] runs.
func backgroundCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "background JOB",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			l, err := library.Open(".", source.Caller{Attendance: git.Unattended, OneShot: true, Background: true})
			if err != nil {
				return err
			}
			job := background.Job(args[0])
			return l.Home.Jobs().Run(cmd.Context(), job, func(ctx context.Context) error {
				switch job {
				case background.Fetch:
					_, err := l.Home.Fetch(ctx)
					return err
				case background.AddNew:
					return teamsync.AddNew(ctx, l.Home)
				case background.Receipts:
					return activity.Publish(ctx, l.Home)
				case background.Refresh:
					defer l.Home.Shelter(ctx)
					return l.Refresh(ctx)
				case background.Pack:
					return l.Home.Store.Pack(ctx)
				}
				return fault.New(fault.Usage, "", "unknown job %q", job)
			})
		},
	}
}
