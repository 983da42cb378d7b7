package main

import (
	"github.com/spf13/cobra"

	"gitctx/hooks"
)

const mcpTools = "claude, codex, cursor, gemini, vscode, copilot, opencode or all"

func mcpCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "mcp", Short: "Manage the entries that let agents start mcp-ctx"}
	addWiringCommands(a, cmd, "the MCP server", mcpTools, hooks.Selection{NoHooks: true})
	cmd.AddCommand(mcpGuideCommand(a))
	return cmd
}

func mcpGuideCommand(a *app) *cobra.Command {
	var tools []string
	cmd := &cobra.Command{
		Use:   "guide",
		Short: "Show how to wire the MCP server by hand",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			guides, err := hooks.Guides(tools)
			if err != nil {
				return err
			}
			if a.asJSON {
				return printJSON(a, guides)
			}
			for _, g := range guides {
				a.print(a.paint(cmd.Context(), bold, g.Title) + ": run `git ctx mcp install --tool " + g.Tool + "`, or merge this into " + g.Path + ":\n\n" + g.Content + "\n")
				if g.Approval != "" {
					a.print("Then " + g.Approval + ".\n\n")
				}
			}
			a.print("Any other MCP client: start `mcp-ctx -C REPOSITORY` over stdio.\n")
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&tools, "tool", nil, "only for this `TOOL`: "+mcpTools)
	return a.withJSON(cmd)
}
