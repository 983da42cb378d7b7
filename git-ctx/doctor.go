package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gitctx/hooks"
	"gitctx/plumbing/doctor"
	"gitctx/plumbing/fault"
	"gitctx/plumbing/report"
	"gitctx/plumbing/workspace"
)

func doctorCommand(a *app) *cobra.Command {
	var asJSON, repair bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check git, PATH, the remote, the wiring and the store, with a fix for each fault",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			if repair {
				rebuilt, err := doctor.Repair(ctx, ".", a.caller())
				if err != nil {
					return err
				}
				say := a.print
				if asJSON {
					say = a.warn
				}
				say(report.Rebuilt(rebuilt))
			}
			checks, ws := doctor.Examine(ctx, ".", a.caller())
			if ws != nil {
				checks = append(checks, wiringChecks(ctx, ws)...)
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if !asJSON {
				a.print(a.paintLines(ctx, report.Checks(checks), verdictColor))
			} else if err := printJSON(a, checks); err != nil {
				return err
			}
			if slices.ContainsFunc(checks, func(c doctor.Check) bool { return c.Verdict == doctor.Problem }) {
				return exitCode(fault.Failed)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&repair, "repair", false, "first rebuild a damaged store from the server; no page is changed")
	jsonFlag(cmd, &asJSON)
	return cmd
}

// wiringChecks is a problem for each fix that is needed, or else the tools that are wired.
func wiringChecks(ctx context.Context, ws *workspace.Workspace) []doctor.Check {
	entries, err := hooks.Status(ctx, ws, hooks.Selection{})
	if err != nil {
		return []doctor.Check{doctor.Failed("wiring", err)}
	}
	var checks []doctor.Check
	var wired []string
	for _, e := range entries {
		switch last := len(checks) - 1; {
		case e.Problem != "" && last >= 0 && checks[last].Fix == e.Fix:
			checks[last].Detail += "\n" + e.Problem
		case e.Problem != "":
			checks = append(checks, doctor.Check{Name: "wiring", Verdict: doctor.Problem, Detail: e.Problem, Fix: e.Fix})
		case e.State == hooks.Installed:
			wired = append(wired, e.Tool)
		}
	}
	if len(checks) > 0 {
		return checks
	}
	return []doctor.Check{{Name: "wiring", Verdict: doctor.OK, Detail: strings.Join(slices.Compact(wired), ", ")}}
}

func verdictColor(line string) color {
	var verdict doctor.Verdict
	_, _ = fmt.Sscan(line, &verdict)
	return map[doctor.Verdict]color{doctor.Warning: yellow, doctor.Problem: red}[verdict]
}
