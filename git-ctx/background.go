package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/activity"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/layout"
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
			p, err := source.Open(".", layout.Caller{Attendance: git.Unattended, OneShot: true})
			if err != nil {
				return err
			}
			job := background.Job(args[0])
			return background.Run(cmd.Context(), p.Workspace, job, func(ctx context.Context) error {
				switch job {
				case background.Fetch:
					return teamsync.Fetch(ctx, p)
				case background.AddNew:
					return teamsync.AddNew(ctx, p)
				case background.Receipts:
					return activity.Publish(ctx, p)
				case background.Refresh:
					defer p.Shelter(ctx)
					return p.Catalog.Refresh(ctx)
				case background.Pack:
					return p.Store.Pack(ctx)
				}
				return fault.New(fault.Usage, "", "unknown job %q", job)
			})
		},
	}
}
