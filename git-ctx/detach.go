package main

import (
	"github.com/spf13/cobra"

	"gitctx/hooks"
	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/setup"
	"gitctx/plumbing/sys/fault"
)

func detachCommand(a *app) *cobra.Command {
	var purge, force bool
	cmd := &cobra.Command{
		Use:   "detach",
		Short: "Undo init in this clone; the server and what is committed stay as they are",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if force && !purge {
				return fault.New(fault.Usage, "add --purge, or leave --force out", "--force goes with --purge")
			}
			ctx := cmd.Context()
			l, err := library.Locate(".", a.caller())
			if err == nil && purge && !force {
				err = setup.CheckPurge(ctx, l)
			}
			if err != nil {
				return err
			}
			entries, err := hooks.Uninstall(ctx, l.Host, hooks.Selection{KeepCommitted: true})
			if err != nil {
				return err
			}
			a.print(detachedWiringText(entries))
			done, err := setup.Detach(ctx, l, purge)
			if err != nil {
				return err
			}
			if done.RevertedTeamFile {
				a.print("Took back the uncommitted change to " + host.TeamFile + "\n")
			}
			switch {
			case done.Purged:
				a.print("Detached, and deleted " + l.Home.Dir + "\n")
			case done.Kept:
				a.print("Detached. The pages stay in " + l.Home.Dir + "; `git ctx detach --purge` deletes them.\n")
			default:
				a.print("Detached.\n")
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&purge, "purge", false, "also delete .contexo, if the server has every page")
	cmd.Flags().BoolVar(&force, "force", false, "with --purge, also delete pages that exist nowhere else")
	return cmd
}
