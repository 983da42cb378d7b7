package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"gitctx/hooks"
	"gitctx/plumbing/host"
	"gitctx/plumbing/sys/fault"
)

// addWiringCommands adds install, uninstall and status for one part of the wiring.
func addWiringCommands(a *app, parent *cobra.Command, what, tools string, selection hooks.Selection) {
	add := func(verb, short string, run func(context.Context, *host.Host, hooks.Selection) ([]hooks.Entry, error)) {
		cmd := &cobra.Command{
			Use:   verb,
			Short: short,
			Args:  cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				h, err := host.Find(".")
				if err != nil {
					return err
				}
				entries, err := run(cmd.Context(), h, selection)
				switch {
				case err != nil:
					return err
				case a.asJSON:
					err = printJSON(a, entries)
				case verb == "uninstall":
					a.print(unwiringText(entries))
				default:
					a.print(wiringText(entries))
				}
				if verb != "status" && slices.ContainsFunc(entries, func(e hooks.Entry) bool { return e.State == hooks.Untouchable }) {
					return exitCode(fault.Failed)
				}
				return err
			},
		}
		cmd.Flags().StringSliceVar(&selection.Tools, "tool", nil, "only for this `TOOL`: "+tools)
		parent.AddCommand(a.withJSON(cmd))
	}
	add("install", "Wire "+what+" for Claude Code and the other agents found here", hooks.Install)
	add("uninstall", "Take "+what+" out again, and leave the rest of each file as it was", hooks.Uninstall)
	add("status", "Show which agents have "+what, hooks.Status)
}
