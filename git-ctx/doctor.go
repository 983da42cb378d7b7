package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gitctx/hooks"
	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/setup"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
)

func doctorCommand(a *app) *cobra.Command {
	var repair bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check git, PATH, the remote, the wiring and the store, with a fix for each fault",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			if repair {
				rebuilt, err := setup.Repair(ctx, ".", a.caller())
				if err != nil {
					return err
				}
				a.tell(report.Rebuilt(rebuilt))
			}
			checks, l := setup.Examine(ctx, ".", a.caller())
			if l != nil {
				checks = append(checks, wiringChecks(ctx, l.Host)...)
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err := printResult(a, checks, a.paintLines(ctx, report.Checks(checks), verdictColor)); err != nil {
				return err
			}
			if slices.ContainsFunc(checks, func(c setup.Check) bool { return c.Verdict == setup.Problem }) {
				return exitCode(fault.Failed)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&repair, "repair", false, "first rebuild a damaged store from the server; no page is changed")
	return a.withJSON(cmd)
}

// wiringChecks is a problem for each fix that is needed, or else the tools that are wired.
func wiringChecks(ctx context.Context, h *host.Host) []setup.Check {
	entries, err := hooks.Status(ctx, h, hooks.Selection{})
	if err != nil {
		return []setup.Check{setup.Failed("wiring", err)}
	}
	var checks []setup.Check
	var wired []string
	for _, e := range entries {
		switch last := len(checks) - 1; {
		case e.Problem != "" && last >= 0 && checks[last].Fix == e.Fix:
			checks[last].Detail += "\n" + e.Problem
		case e.Problem != "":
			checks = append(checks, setup.Check{Name: "wiring", Verdict: setup.Problem, Detail: e.Problem, Fix: e.Fix})
		case e.State == hooks.Installed:
			wired = append(wired, e.Tool)
		}
	}
	if len(checks) > 0 {
		return checks
	}
	return []setup.Check{{Name: "wiring", Verdict: setup.OK, Detail: strings.Join(slices.Compact(wired), ", ")}}
}

func verdictColor(line string) color {
	var verdict setup.Verdict
	_, _ = fmt.Sscan(line, &verdict)
	return map[setup.Verdict]color{setup.Warning: yellow, setup.Problem: red}[verdict]
}
