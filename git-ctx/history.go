package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"gitctx/plumbing/frame"
	"gitctx/plumbing/page"
	"gitctx/plumbing/project"
	"gitctx/plumbing/report"
	"gitctx/plumbing/timeline"
)

func logCommand(a *app) *cobra.Command {
	var only page.Type
	var limit int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List the team's commits, as of the last pull or push",
		Args:  cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, p *project.Project, _ []string) error {
			entries, err := timeline.Log(ctx, p, only, limit)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(a, entries)
			}
			a.page(ctx, report.Log(entries))
			return nil
		}),
	}
	typeFlag(cmd, &only)
	limitFlag(cmd, &limit, 0)
	jsonFlag(cmd, &asJSON)
	return cmd
}

func historyCommand(a *app) *cobra.Command {
	return storyCommand(a, "history SLUG", "List the commits that changed a page, through renames", timeline.Commits)
}

func evolutionCommand(a *app) *cobra.Command {
	return storyCommand(a, "evolution SLUG", "Show each commit of a page with its diff", timeline.Diffs)
}

func storyCommand(a *app, use, short string, detail timeline.Detail) *cobra.Command {
	var flags pastFlags
	var limit int
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
			query := timeline.Query{Subject: flags.subject(a, args[0]), Detail: detail, Limit: limit}
			if flags.json {
				query.Detail = max(detail, timeline.Summaries)
			} else if detail == timeline.Diffs && flags.framed(a) {
				query.Budget = report.StoryBudget
			}
			story, err := timeline.History(ctx, p, query)
			if err != nil {
				return err
			}
			if flags.json {
				return report.JSONList(story.Steps, a.print)
			}
			if detail == timeline.Commits {
				// Like the log, this holds no text of the page, and needs no banner.
				a.page(ctx, frame.Plain(report.Story(story)))
				return nil
			}
			footer := ""
			if len(story.Steps) != limit {
				footer = report.OlderVersions(story, addRaw)
			}
			flags.show(ctx, a, report.Story(story), footer)
			return nil
		}),
	}
	flags.addTo(cmd)
	limitFlag(cmd, &limit, 0)
	return cmd
}

func diffCommand(a *app) *cobra.Command {
	var flags pastFlags
	var r timeline.Range
	cmd := &cobra.Command{
		Use:   "diff SLUG",
		Short: "Show a page's latest change, or compare two versions",
		Long: `Show a page's latest change, or compare two versions, by field and by section.

A REV is a commit (a4b2c1d3, HEAD~2) or the end of a day (2026-07-28).`,
		Args: cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
			r.Subject = flags.subject(a, args[0])
			comparison, err := timeline.Diff(ctx, p, r)
			if err != nil {
				return err
			}
			if flags.json {
				return printJSON(a, comparison)
			}
			flags.show(ctx, a, report.Comparison(comparison), report.LocalEdits(comparison, "add --local"))
			return nil
		}),
	}
	cmd.Flags().StringVar(&r.From, "from", "", "the older version, as of `REV` (default: the one before)")
	cmd.Flags().StringVar(&r.To, "to", "", "the newer version, as of `REV` (default: the latest)")
	cmd.Flags().BoolVar(&r.Local, "local", false, "take the local file as the newer version")
	cmd.Flags().BoolVar(&r.Blame, "blame", false, "say who wrote each section that differs")
	cmd.Flags().StringVar(&r.Section, "section", "", "show only the section with this `HEADING`")
	cmd.MarkFlagsMutuallyExclusive("to", "local")
	flags.addTo(cmd)
	return cmd
}

func blameCommand(a *app) *cobra.Command {
	var flags pastFlags
	var limit int
	cmd := &cobra.Command{
		Use:   "blame SLUG",
		Short: "Say who introduced and who last changed each section of a page",
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
			credits, err := timeline.Blame(ctx, p, flags.subject(a, args[0]))
			if err != nil {
				return err
			}
			if limit > 0 {
				credits = credits[:min(limit, len(credits))]
			}
			if flags.json {
				return printJSON(a, credits)
			}
			flags.show(ctx, a, report.Blame(credits), "")
			return nil
		}),
	}
	flags.addTo(cmd)
	limitFlag(cmd, &limit, 0)
	return cmd
}

const addRaw = "add --raw"

// pastFlags is what the commands on one page's past have in common.
type pastFlags struct {
	kind      page.Type
	json, raw bool
}

func (f *pastFlags) addTo(cmd *cobra.Command) {
	typeFlag(cmd, &f.kind)
	jsonFlag(cmd, &f.json)
	cmd.Flags().BoolVar(&f.raw, "raw", false, "off a terminal too: no banner, no size limit, comments kept")
}

// framed is true when the reader may be a model.
func (f *pastFlags) framed(a *app) bool { return !f.raw && !a.onTerminal() }

func (f *pastFlags) subject(a *app, slug string) timeline.Subject {
	return timeline.Subject{Slug: page.Slug(slug), Type: f.kind, Comments: !f.framed(a)}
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
