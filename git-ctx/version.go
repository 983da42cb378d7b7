package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"gitctx/plumbing/buildinfo"
)

func versionCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			build := struct {
				Version  string `json:"version"`
				Platform string `json:"platform"`
			}{buildinfo.Version(), runtime.GOOS + "/" + runtime.GOARCH}
			if asJSON {
				return printJSON(a, build)
			}
			a.print("git-ctx " + build.Version + " " + build.Platform + "\n")
			return nil
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}
