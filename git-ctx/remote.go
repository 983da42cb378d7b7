package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/activity"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/setup"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/sys/fault"
)

func remoteCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remote",
		Short: "Show or change where pages go",
		Args:  cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, l *library.Library, _ []string) error {
			server, err := l.Home.Server(ctx)
			if err != nil {
				return err
			}
			return printResult(a, server.Info, report.Server(server.Info)+"\n")
		}),
	}
	cmd.AddCommand(remoteSetCommand(a))
	return a.withJSON(cmd)
}

func remoteSetCommand(a *app) *cobra.Command {
	var options setup.Options
	cmd := &cobra.Command{
		Use:   "set [NAME|URL|PATH]",
		Short: "Change where pages go; nothing is sent and nothing is deleted",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			if len(args) > 0 {
				options.Remote = args[0]
			}
			if options == (setup.Options{}) {
				return fault.New(fault.Usage, "for example, `git ctx remote set origin`", "name a remote, or give --ref or --local")
			}
			result, err := setup.SetRemote(ctx, l, options)
			if err != nil {
				return err
			}
			a.print(destinationText(l, result))
			a.print("Nothing was sent or deleted. `git ctx status` compares your pages with that remote.\n")
			if n := len(result.Pulled.Conflicts); n > 0 {
				a.print(fmt.Sprintf("%d page(s) differ from the ones there, and are in conflict (`git ctx resolve`).\n", n))
			}
			return nil
		}),
	}
	remoteFlags(cmd, &options)
	return cmd
}

func remoteFlags(cmd *cobra.Command, options *setup.Options) {
	cmd.Flags().StringVar(&options.Ref, "ref", "", "the `REF` that holds the pages (at first "+layout.DefaultRef+")")
	cmd.Flags().BoolVar(&options.Local, "local", false, "keep pages in a remote inside this clone")
}

// destinationText says where pages will go, and who will see what.
func destinationText(l *library.Library, result *setup.Result) (text string) {
	server := result.Choice.Server
	if result.Choice.HostIsSHA256 {
		text = "This repository uses SHA-256. Pages are stored with SHA-1, so sharing them takes a SHA-1 remote of their own.\n"
	}
	if server.Embedded {
		return text + "Pages stay local to this clone, in " + report.Server(server) + ".\n" +
			"Nobody else can see them until you run `git ctx remote set NAME|URL` and push.\n"
	}
	text += "Pages will go to " + report.Server(server) + " when you push.\nWhoever can read that repository can read them.\n"
	if err := server.CheckPush(); err != nil {
		text += "No push is made yet: " + err.Error() + ".\nfix: " + fault.FixOf(err) + "\n"
	} else if other := result.Choice.PassedOver; other != "" {
		text += "That is the remote's push address, so pages are pulled from there too, and not from " + other + ".\n"
	}
	if activity.Enabled(l.Home, server) {
		text += "A pull leaves a receipt there (who, which client, when); `activity = false` in .contexo/config.toml stops that.\n"
	}
	if result.WroteTeamFile {
		text += "Wrote " + host.TeamFile + ": commit it, and teammates need only `git ctx init`.\n"
	}
	return text
}
