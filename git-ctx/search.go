package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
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

// protectQuery lets a search for "-Wall" or "-1 retries" do without "--". With
// two dashes, or beside other words, what looks like a flag is a mistyped flag.
func protectQuery(root *cobra.Command, args []string) []string {
	search, rest, err := root.Find(args)
	if err != nil || search.Name() != "search" || args[0] != "search" || slices.Contains(args, "--") {
		return args
	}
	search.InitDefaultHelpFlag()
	var flags, words []string
	for i := 0; i < len(rest); i++ {
		name, _, hasValue := strings.Cut(rest[i], "=")
		long, isLong := strings.CutPrefix(name, "--")
		flag := search.Flags().Lookup(long)
		if !isLong {
			flag = nil
			if short := strings.TrimRight(name, "0123456789"); len(short) == 2 && short[0] == '-' {
				flag, hasValue = search.Flags().ShorthandLookup(short[1:]), hasValue || short != name
			}
		}
		if flag == nil {
			words = append(words, rest[i])
			continue
		}
		if flags = append(flags, rest[i]); flag.NoOptDefVal == "" && !hasValue {
			if i++; i == len(rest) {
				return args
			}
			flags = append(flags, rest[i])
		}
	}
	if len(words) != 1 || strings.HasPrefix(words[0], "--") {
		return args
	}
	return slices.Concat(args[:1], flags, []string{"--"}, words)
}
