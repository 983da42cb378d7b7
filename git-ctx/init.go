package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/charmbracelet/huh"
	"github.com/spf13/cobra"

	"gitctx/hooks"
	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/setup"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/text/invisible"
)

type initOptions struct {
	setup.Options
	wiring hooks.Selection
	yes    bool
}

func initCommand(a *app) *cobra.Command {
	var o initOptions
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set up this repository: choose the remote, wire the agents, pull",
		Long: `Set up this repository. It is safe to repeat.

The remote comes from the first of: --remote; a committed .contexo.toml; origin,
if it already has the ref; a question, on a terminal. Failing those, or with
--local, pages stay in a remote inside this clone.`,
		Example: "  git ctx init --remote origin\n  git ctx init --remote git@example.com:acme/notes.git --ref refs/heads/main",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.initialize(cmd.Context(), o) },
	}
	cmd.Flags().StringVar(&o.Remote, "remote", "", "where pages go: a remote's `NAME`, a URL or a path")
	remoteFlags(cmd, &o.Options)
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "accept the address in .contexo.toml without asking")
	cmd.Flags().BoolVar(&o.wiring.NoHooks, "no-hooks", false, "install no agent hooks and no git hooks")
	cmd.Flags().BoolVar(&o.wiring.NoMCP, "no-mcp", false, "do not register the MCP server")
	cmd.Flags().BoolVar(&o.CI, "ci", false, "only pull: no wiring, no questions and no pull receipts")
	return cmd
}

func (a *app) initialize(ctx context.Context, o initOptions) error {
	l, err := library.Locate(".", a.caller())
	if err != nil {
		return err
	}
	choice, err := a.chooseRemote(ctx, l, o)
	if err != nil {
		return err
	}
	result, pullErr := setup.Init(ctx, l, choice)
	if result == nil {
		return pullErr
	}
	a.opened = l
	a.print(destinationText(l, result))
	if result.Adopted > 0 {
		a.print(fmt.Sprintf("Kept the %d page(s) that were already in %s.\n", result.Adopted, host.PagesFolder))
	}
	if !o.CI {
		entries, err := hooks.Install(ctx, l.Host, o.wiring)
		if err != nil {
			return err
		}
		a.print(wiringText(entries))
		a.warnOfBlockedPull(ctx, l, entries, result.WroteTeamFile)
	}
	if result.Pulled != nil {
		a.print(a.paintLines(ctx, report.Pulled(result.Pulled, report.FewRows), syncColor))
	}
	return pullErr
}

// warnOfBlockedPull is for a teammate who runs init before pulling the team's wiring.
func (a *app) warnOfBlockedPull(ctx context.Context, l *library.Library, entries []hooks.Entry, wroteTeamFile bool) {
	written := hooks.ChangedSettings(entries)
	if wroteTeamFile {
		written = append(written, host.TeamFile)
	}
	if files := setup.ChangedUpstream(ctx, l, written); len(files) > 0 {
		a.warn("warning: this branch's upstream has its own " + strings.Join(files, ", ") + ", so `git pull` will refuse to run\n" +
			"fix: run `git ctx detach`, then `git pull`, then `git ctx init` again\n")
	}
}

func (a *app) chooseRemote(ctx context.Context, l *library.Library, o initOptions) (*setup.Choice, error) {
	choice, err := setup.Choose(ctx, l, o.Options)
	if err != nil {
		return nil, err
	}
	canAsk := a.canAsk() && !o.CI
	switch {
	case choice.NeedsYes && !o.yes:
		question := fmt.Sprintf("%s sends pages to %s, which is not one of this repository's remotes", host.TeamFile, report.Server(choice.Server))
		if canAsk {
			if yes, err := a.confirm(ctx, question+". Use it?"); yes || err != nil {
				return choice, err
			}
		}
		return nil, fault.New(fault.NeedsConfirmation, "accept it with `git ctx init --yes`, or choose another with --remote or --local", "%s", question)
	case choice.Basis == setup.Undecided && canAsk && !o.yes:
		if o.Remote, err = a.askForRemote(ctx, choice.OriginURL); err != nil || o.Remote == "" {
			return choice, err
		}
		return setup.Choose(ctx, l, o.Options)
	}
	return choice, nil
}

// askForRemote returns "" for the embedded remote.
func (a *app) askForRemote(ctx context.Context, originURL string) (string, error) {
	answers := []answer{{"l", "Nowhere yet: keep them local to this clone"}, {"a", "Another repository"}}
	if originURL != "" {
		answers = append([]answer{{"o", "origin (" + invisible.OneLine(originURL) + "), beside the code"}}, answers...)
	}
	key, err := a.choose(ctx, "Where should pages go? Whoever can read that repository can read them.", answers...)
	switch {
	case err != nil || key == "l":
		return "", err
	case key == "o":
		return "origin", nil
	}
	var address string
	err = a.ask(ctx, huh.NewInput().Title("Its URL or path").Value(&address).Validate(huh.ValidateNotEmpty()))
	return strings.TrimSpace(address), err
}
