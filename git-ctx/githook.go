package main

import (
	"github.com/spf13/cobra"

	"gitctx/hooks"
)

func gitHookCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    "git-hook NAME",
		Short:  "Do the work of one of git's hooks",
		Hidden: true,
		// Whatever a hook manager passes on, the git command must go ahead.
		DisableFlagParsing: true,
		Run: func(cmd *cobra.Command, args []string) {
			if len(args) > 0 {
				a.warn(hooks.RunGitHook(cmd.Context(), args[0]))
			}
		},
	}
}
