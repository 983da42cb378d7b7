package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"gitctx/plumbing/sys/version"
)

func versionCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			build := struct {
				Version  string `json:"version"`
				Platform string `json:"platform"`
			}{version.Name(), runtime.GOOS + "/" + runtime.GOARCH}
			return printResult(a, build, "git-ctx "+build.Version+" "+build.Platform+"\n")
		},
	}
	return a.withJSON(cmd)
}
