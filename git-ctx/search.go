package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
)

func searchCommand(a *app) *cobra.Command {
	var flags listFlags
	cmd := &cobra.Command{
		Use:   "search QUERY",
		Short: "Find pages by a question, a few words, an identifier or a path",
		Long: "Find pages by a question, a few words, an identifier or a path.\n" +
			"The query is plain text: any word may match, and nothing in it is syntax. Put -- before one that starts with two dashes.",
		Args: func(cmd *cobra.Command, args []string) error {
			if flags.filter != (library.Filter{}) {
				return nil
			}
			return cobra.MinimumNArgs(1)(cmd, args)
		},
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			query := library.Query{Text: strings.Join(args, " "), Filter: flags.filter, Limit: cmp.Or(flags.limit, math.MaxInt)}
			hits, err := l.Find(ctx, query)
			switch {
			case err != nil:
				return err
			case a.asJSON:
				return printJSON(a, hits)
			case len(hits) == 0:
				a.print(report.NoHits)
			case flags.raw || a.onTerminal():
				a.page(ctx, a.paintLines(ctx, report.Hits(hits), hitColor))
			default:
				a.print(report.FramedHits(hits))
			}
			return nil
		}),
	}
	flags.addTo(cmd, library.DefaultHits)
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if errors.As(err, new(*pflag.NotExistError)) {
			return fault.New(fault.Usage, "to search for it, put -- before the query; for the flags, "+seeHelp(cmd), "%w", err)
		}
		return err
	})
	return a.withJSON(cmd)
}

func hitColor(line string) color {
	if line == "" || line[0] == ' ' {
		return ""
	}
	return bold
}
