package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gitctx/hooks"
	"gitctx/plumbing/fault"
	"gitctx/plumbing/hidden"
	"gitctx/plumbing/workspace"
)

func hooksCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "hooks", Short: "Manage the hooks of agents and of git"}
	addWiringCommands(a, cmd, "the hooks", "claude, codex, cursor, gemini, git or all", hooks.Selection{NoMCP: true})
	return cmd
}

// addWiringCommands adds install, uninstall and status for one part of the wiring.
func addWiringCommands(a *app, parent *cobra.Command, what, tools string, selection hooks.Selection) {
	var asJSON bool
	add := func(verb, short string, run func(context.Context, *workspace.Workspace, hooks.Selection) ([]hooks.Entry, error)) {
		cmd := &cobra.Command{
			Use:   verb,
			Short: short,
			Args:  cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				ws, err := workspace.Locate(".")
				if err != nil {
					return err
				}
				entries, err := run(cmd.Context(), ws, selection)
				switch {
				case err != nil:
					return err
				case asJSON:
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
		jsonFlag(cmd, &asJSON)
		parent.AddCommand(cmd)
	}
	add("install", "Wire "+what+" for Claude Code and the other agents found here", hooks.Install)
	add("uninstall", "Take "+what+" out again, and leave the rest of each file as it was", hooks.Uninstall)
	add("status", "Show which agents have "+what, hooks.Status)
}

// wiringText reports an install or a status: a line for each tool and state,
// then what is left for the user to do.
func wiringText(entries []hooks.Entry) string {
	return wiringLines(entries, func(e hooks.Entry) string { return string(e.State) })
}

// unwiringText reports an uninstall.
func unwiringText(entries []hooks.Entry) string {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e hooks.Entry) bool { return !e.Changed && e.Problem == "" })
	if len(entries) == 0 {
		return "No wiring to remove\n"
	}
	return wiringLines(entries, func(e hooks.Entry) string {
		if e.Changed {
			return "removed"
		}
		return string(e.State)
	})
}

func wiringLines(entries []hooks.Entry, state func(hooks.Entry) string) string {
	var text strings.Builder
	for len(entries) > 0 {
		first := entries[0]
		var paths, notes []string
		for ; len(entries) > 0 && entries[0].Tool == first.Tool && state(entries[0]) == state(first); entries = entries[1:] {
			e := entries[0]
			paths = appendNew(paths, e.Path)
			if e.Problem != "" && e.State != hooks.NotInstalled {
				notes = appendNew(appendNew(notes, "  "+e.Problem+"\n"), "  fix: "+e.Fix+"\n")
			}
			if e.Approval != "" {
				notes = appendNew(notes, "  next: "+e.Approval+"\n")
			}
		}
		fmt.Fprintf(&text, "%-7s %s (%s)\n%s", first.Tool+":", state(first), joinPaths(paths), strings.Join(notes, ""))
	}
	return hidden.Remove(text.String())
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// joinPaths names a folder once for the files that follow each other in it.
func joinPaths(paths []string) string {
	names := slices.Clone(paths)
	for i := 1; i < len(paths); i++ {
		if folder := paths[i][:strings.LastIndexByte(paths[i], '/')+1]; strings.Count(folder, "/") > 1 && strings.HasPrefix(paths[i-1], folder) {
			names[i] = paths[i][len(folder):]
		}
	}
	return strings.Join(names, ", ")
}
