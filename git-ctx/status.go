package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/sys/git"
)

func statusCommand(a *app) *cobra.Command {
	var noDrift, asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show what is unpushed, what changed on the server, and what is in conflict",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			l, err := a.project()
			if errors.Is(err, library.ErrNotInitialized) {
				return cmp.Or(printResult(a, asJSON, initializedJSON{}, "Initialized: no\n"), err)
			}
			if err != nil {
				return err
			}
			state, err := teamsync.Status(cmd.Context(), l.Home, !noDrift)
			if err != nil {
				return err
			}
			return printResult(a, asJSON, newStatusJSON(state), report.Status(state, report.AllRows))
		},
	}
	cmd.Flags().BoolVar(&noDrift, "no-drift", false, "do not ask the server")
	jsonFlag(cmd, &asJSON)
	return cmd
}

type initializedJSON struct {
	Initialized bool `json:"initialized"`
}

type statusJSON struct {
	initializedJSON
	Server         remote.Info          `json:"server"`
	Authenticated  string               `json:"authenticated"`
	User           git.User             `json:"user"`
	LocalPages     int                  `json:"local_pages"`
	LastPull       string               `json:"last_pull"`
	NeverPushed    []page.Ref           `json:"never_pushed"`
	Edited         []page.Ref           `json:"edited"`
	Removed        []page.Ref           `json:"removed"`
	PrivateOrDraft []teamsync.LocalPage `json:"private_or_draft"`
	// Drifted is null when the server was not heard from.
	Drifted     *[]page.Ref         `json:"drifted"`
	Conflicts   []page.Ref          `json:"conflicts"`
	Proposals   []teamsync.Proposal `json:"proposals"`
	Missing     []page.Ref          `json:"missing"`
	Problems    []teamsync.Problem  `json:"problems"`
	Vanished    bool                `json:"vanished"`
	ServerError string              `json:"server_error,omitempty"`
}

func newStatusJSON(s *teamsync.State) statusJSON {
	status := statusJSON{
		initializedJSON: initializedJSON{true},
		Server:          s.Server, Authenticated: report.Authenticated(s), User: s.User, LocalPages: s.LocalPages, LastPull: s.LastPull,
		NeverPushed: s.NeverPushed, Edited: s.Edited, Removed: s.Removed, Conflicts: s.Conflicts,
		PrivateOrDraft: s.Local, Proposals: s.Proposals, Missing: s.Missing, Problems: s.Problems, Vanished: s.Vanished,
	}
	if s.Reached {
		status.Drifted = &s.Drifted
	}
	if s.ServerError != nil {
		status.ServerError = s.ServerError.Error()
	}
	return status
}
