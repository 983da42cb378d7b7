package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/timeline"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
)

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
