package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/fault"
)

type resolveOptions struct {
	pageType     page.Type
	mine, theirs bool
}

func resolveCommand(a *app) *cobra.Command {
	var o resolveOptions
	cmd := &cobra.Command{
		Use:   "resolve [SLUG]",
		Short: "Settle the pages that you and a teammate changed in the same place",
		Long: `Settle one page's conflict, or all of them. On a terminal it shows each and asks.

Only the conflicting parts are decided: the other changes of both sides are kept,
and "git ctx restore" has whatever text was replaced.`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			conflicts, err := chosenConflicts(ctx, l, args, o.pageType)
			if err != nil {
				return err
			}
			return a.resolve(ctx, l, conflicts, o)
		}),
	}
	cmd.Flags().BoolVar(&o.mine, "mine", false, "keep your side of each conflicting part")
	cmd.Flags().BoolVar(&o.theirs, "theirs", false, "take the server's side of each conflicting part")
	cmd.MarkFlagsMutuallyExclusive("mine", "theirs")
	typeFlag(cmd, &o.pageType)
	return cmd
}

func chosenConflicts(ctx context.Context, l *library.Library, args []string, pageType page.Type) ([]source.Conflict, error) {
	conflicts, err := source.Conflicts(ctx, l.Home)
	if err != nil || len(args) == 0 {
		return slices.DeleteFunc(conflicts, func(c source.Conflict) bool { return pageType != "" && c.Type != pageType }), err
	}
	ref, err := l.Home.FindKnown(args[0], pageType)
	if err != nil {
		return nil, err
	}
	if conflicts = slices.DeleteFunc(conflicts, func(c source.Conflict) bool { return c.Ref != ref && c.File != ref }); len(conflicts) == 0 {
		return nil, fault.New(fault.Failed, "see the conflicts with `git ctx status`", "%s is not in conflict", ref.Path())
	}
	return conflicts, nil
}

func (a *app) resolve(ctx context.Context, l *library.Library, conflicts []source.Conflict, o resolveOptions) error {
	if len(conflicts) == 0 {
		a.print("No pages in conflict\n")
		return nil
	}
	if !o.mine && !o.theirs && !a.canAsk() {
		a.print(report.FramedConflicts(conflicts))
		return fault.New(fault.NeedsConfirmation, "run `git ctx resolve SLUG --mine` or `--theirs`", "there is no terminal to ask on")
	}
	var unresolved error
	for _, c := range conflicts {
		key, err := a.askForSide(ctx, c, o)
		switch {
		case err != nil:
		case key == "m":
			err = source.Resolve(ctx, l.Home, c, merge.Mine)
		case key == "t":
			err = source.Resolve(ctx, l.Home, c, merge.Theirs)
		case key == "e":
			err = a.editText(ctx, l, c.File, c.Marked, func(ctx context.Context, text []byte) error {
				return source.ResolveWith(ctx, l.Home, c, text)
			})
		default:
			unresolved = exitCode(fault.Conflict)
			continue
		}
		if err != nil {
			return err
		}
		a.print("Resolved " + c.File.Path() + "\n")
	}
	return unresolved
}

func (a *app) askForSide(ctx context.Context, c source.Conflict, o resolveOptions) (key string, err error) {
	switch {
	case o.mine:
		return "m", nil
	case o.theirs:
		return "t", nil
	}
	a.warn(a.paintLines(ctx, report.Conflict(c), diffColor))
	answers := []answer{{"s", "Skip it for now"}, {"m", "Keep mine"}, {"t", "Take theirs"}}
	if c.Marked != nil {
		answers = append(answers, answer{"e", "Edit the merged page"})
	}
	return a.choose(ctx, "Resolve "+c.Path(), answers...)
}
