package main

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"gitctx/git-ctx/web"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/git"
)

func webCommand(a *app) *cobra.Command {
	var port uint16
	cmd := &cobra.Command{
		Use:   "web",
		Short: "Read the pages in a browser",
		Long: "Serve a read-only view of the pages on this machine, until Ctrl-C. " +
			"The printed address holds a token, which changes at each start.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Not a.project: this process lives long, and has no progress to show.
			l, err := library.Open(".", source.Caller{Attendance: git.Unattended})
			if err != nil {
				return err
			}
			return web.Serve(cmd.Context(), l, port, func(address string) {
				a.print(address + "\n")
				a.warn("Open this address in a browser. Ctrl-C stops the server.\n")
			})
		},
	}
	cmd.Flags().Func("port", "listen on this `PORT` of 127.0.0.1, not on any free one", func(text string) error {
		n, err := strconv.ParseUint(text, 0, 16)
		if err != nil {
			return errors.New("want a whole number from 0 to 65535")
		}
		port = uint16(n)
		return nil
	})
	return cmd
}
