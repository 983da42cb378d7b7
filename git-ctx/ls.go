package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/report"
	"gitctx/plumbing/text/invisible"
)

func lsCommand(a *app) *cobra.Command {
	var flags listFlags
	cmd := &cobra.Command{
		Use:   "ls",
		Short: "List the pages",
		Args:  cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, l *library.Library, _ []string) error {
			entries, unreadable, err := l.List(ctx, flags.filter)
			if err != nil {
				return err
			}
			for _, file := range unreadable {
				a.warn("warning: not listed: " + invisible.OneLine(file.Error()) + "\n")
			}
			if flags.limit > 0 {
				entries = entries[:min(len(entries), flags.limit)]
			}
			switch {
			case a.asJSON:
				return report.JSONList(entries, a.print)
			case len(entries) == 0:
				a.warn("No pages.\n")
			case flags.raw || a.onTerminal():
				a.page(ctx, report.Entries(entries))
			default:
				a.print(report.FramedEntries(entries))
			}
			return nil
		}),
	}
	flags.addTo(cmd, 0)
	return a.withJSON(cmd)
}
