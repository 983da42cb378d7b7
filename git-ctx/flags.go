package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/timeline"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
)

// withJSON adds --json.
func (a *app) withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.asJSON, "json", false, "print JSON")
	return cmd
}

// flagAliases accepts other spellings of a command's flags.
func flagAliases(cmd *cobra.Command, aliases map[string]string) {
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(aliases[name], name))
	})
}

// ifGiven tells a flag that was left out, for which it is nil, from an empty one.
func ifGiven[T any](cmd *cobra.Command, name string, value *T) *T {
	if cmd.Flags().Changed(name) {
		return value
	}
	return nil
}

// typeFlag adds --type. The type stays empty when the flag is not given.
func typeFlag(cmd *cobra.Command, into *page.Type) {
	cmd.Flags().Var((*typeValue)(into), "type", "the type of page: concept, entity, analysis or source")
}

type typeValue page.Type

func (v *typeValue) String() string { return string(*v) }
func (v *typeValue) Type() string   { return "TYPE" }

func (v *typeValue) Set(name string) error {
	parsed, err := page.ParseType(name)
	*v = typeValue(parsed)
	return err
}

// limitFlag adds --limit and -n, where 0 means no limit.
func limitFlag(cmd *cobra.Command, into *int, byDefault int) {
	*into = byDefault
	cmd.Flags().VarP((*limitValue)(into), "limit", "n", "show at most N; 0 shows all")
}

type limitValue int

func (v *limitValue) String() string { return strconv.Itoa(int(*v)) }
func (v *limitValue) Type() string   { return "N" }

func (v *limitValue) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return errors.New("want a whole number, 0 or more")
	}
	*v = limitValue(n)
	return nil
}

// listFlags are what search and ls share.
type listFlags struct {
	filter library.Filter
	limit  int
	raw    bool
}

func (f *listFlags) addTo(cmd *cobra.Command, limit int) {
	typeFlag(cmd, &f.filter.Type)
	cmd.Flags().StringVar(&f.filter.Tag, "tag", "", "only pages with this `TAG`")
	limitFlag(cmd, &f.limit, limit)
	cmd.Flags().BoolVar(&f.raw, "raw", false, "no banner or size limit off a terminal")
}

// fromWorkingDir rewrites anchors, as typed in this folder, to start at the top of the work tree.
func fromWorkingDir(l *library.Library, anchors []string) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	for i, typed := range anchors {
		anchors[i] = anchor.Typed(l.Host.Root, dir, typed)
	}
	return nil
}

const addRaw = "add --raw"

// pastFlags is what the commands on one page's past have in common.
type pastFlags struct {
	kind page.Type
	raw  bool
}

func (f *pastFlags) addTo(cmd *cobra.Command) {
	typeFlag(cmd, &f.kind)
	cmd.Flags().BoolVar(&f.raw, "raw", false, "off a terminal too: no banner, no size limit, comments kept")
}

// framed is true when the reader may be a model.
func (f *pastFlags) framed(a *app) bool { return !f.raw && !a.onTerminal() }

func (f *pastFlags) subject(a *app, slug string) timeline.Subject {
	return timeline.Subject{Name: slug, Type: f.kind, Comments: !f.framed(a)}
}

func (f *pastFlags) show(ctx context.Context, a *app, text, footer string) {
	if f.framed(a) {
		a.print(report.FramedPast(text, addRaw, footer))
		return
	}
	a.page(ctx, a.paintLines(ctx, text, func(line string) color {
		if hash, _, _ := strings.Cut(line, "  "); len(hash) == 8 && strings.Trim(hash, "0123456789abcdef") == "" {
			return yellow
		}
		return diffColor(line)
	})+footer)
}
