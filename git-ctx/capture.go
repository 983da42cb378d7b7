package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gitctx/hooks"
	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/report"
)

func captureCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "capture", Short: "Show the agent sessions recorded on this machine"}
	cmd.AddCommand(captureStatusCommand(a), captureTurnCommand(a))
	return cmd
}

func captureStatusCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "List the sessions whose turns await distilling",
		Args:  cobra.NoArgs,
		RunE: a.inProject(func(_ context.Context, l *library.Library, _ []string) error {
			buffers, err := session.Buffers(l.Home.PendingDir()).List(time.Time{})
			switch {
			case err != nil:
				return err
			case a.asJSON:
				return printJSON(a, buffers)
			}
			a.print(report.Buffers(buffers))
			if session.Disabled() {
				a.warn("Capture is off: CONTEXO_CAPTURE_DISABLE=1\n")
			}
			return nil
		}),
	}
	return a.withJSON(cmd)
}

func captureTurnCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    "turn [--agent codex|cursor|gemini]",
		Short:  "Answer an agent's hook; the payload comes on standard input",
		Hidden: true,
		// A usage error would exit 2, which hosts take as an order to block the agent.
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if isTerminal(a.stdin) {
				return cmd.Help()
			}
			_, agent, _ := strings.Cut(strings.Join(args, "=")+"=", "--agent=")
			agent, _, _ = strings.Cut(agent, "=")
			a.print(string(hooks.Handle(cmd.Context(), agent, a.stdin)) + "\n")
			return nil
		},
	}
}
