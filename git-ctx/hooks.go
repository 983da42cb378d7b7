package main

import (
	"github.com/spf13/cobra"

	"gitctx/hooks"
)

func hooksCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "hooks", Short: "Manage the hooks of agents and of git"}
	addWiringCommands(a, cmd, "the hooks", "claude, codex, cursor, gemini, git or all", hooks.Selection{NoMCP: true})
	return cmd
}
