package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
)

func statusCommand(a *app) *cobra.Command {
	var noDrift bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show what is unpushed, what changed on the server, and what is in conflict",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			l, err := a.project()
			if errors.Is(err, library.ErrNotInitialized) {
				return cmp.Or(printResult(a, initializedJSON{}, "Initialized: no\n"), err)
			}
			if err != nil {
				return err
			}
			state, err := teamsync.Status(cmd.Context(), l.Home, !noDrift)
			if err != nil {
				return err
			}
			return printResult(a, newStatusJSON(state), report.Status(state, report.AllRows))
		},
	}
	cmd.Flags().BoolVar(&noDrift, "no-drift", false, "do not ask the server")
	return a.withJSON(cmd)
}

type initializedJSON struct {
	Initialized bool `json:"initialized"`
}

type statusJSON struct {
	initializedJSON
	*teamsync.State
	Authenticated string `json:"authenticated"`
	// Drifted is null when the server was not heard from.
	Drifted     *[]page.Ref `json:"drifted"`
	ServerError string      `json:"server_error,omitempty"`
}

func newStatusJSON(s *teamsync.State) statusJSON {
	status := statusJSON{Initialized: true, State: s, Authenticated: report.Authenticated(s)}
	if s.Reached {
		status.Drifted = &s.Drifted
	}
	if s.ServerError != nil {
		status.ServerError = s.ServerError.Error()
	}
	return status
}
