package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/recall"
	"gitctx/plumbing/ops/timeline"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
)

func showCommand(a *app) *cobra.Command {
	var request library.Request
	var offset int
	cmd := &cobra.Command{
		Use:   "show SLUG[@REV]",
		Short: "Show a page, or a past version of it",
		Long: "Show a page with its backlinks, and say if it is superseded, stale or changed on the server.\n" +
			"REV is a commit (a4b2c1d3, HEAD~2) or a day (2026-07-28).",
		Args: cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
			slug, revision, hasRevision := strings.Cut(args[0], "@")
			if hasRevision && revision == "" || offset < 0 {
				return fault.New(fault.Usage, "see `git ctx show -h`", "a revision cannot be empty, nor an offset negative")
			}
			request.Name = slug
			read := func() (*library.Reading, error) { return l.Read(ctx, request) }
			if hasRevision {
				read = func() (*library.Reading, error) { return timeline.At(ctx, l.Home, request, revision) }
			}
			r, err := read()
			if err != nil {
				return err
			}
			recall.LogOpened(l, r)
			switch {
			case request.Raw:
				a.page(ctx, r.Text)
				return nil
			case a.asJSON:
				return printJSON(a, shownPageOf(r))
			case a.onTerminal() && offset == 0:
				a.page(ctx, report.Page(r))
				return nil
			}
			text, _, err := report.FramedPage(r, offset, "--offset %d (--raw gives all of it)")
			a.print(text)
			return err
		}),
	}
	typeFlag(cmd, &request.Type)
	cmd.Flags().StringVar(&request.Section, "section", "", "show only the section with this `HEADING`")
	cmd.Flags().IntVar(&offset, "offset", 0, "start at character `N`, to read on where the output was cut")
	cmd.Flags().BoolVar(&request.Raw, "raw", false, "print the page's file, with no banner or size limit")
	a.withJSON(cmd).MarkFlagsMutuallyExclusive("offset", "raw", "json")
	return cmd
}

// shownPage is the output of `show --json`.
type shownPage struct {
	page.Ref
	Path         string           `json:"path"`
	Summary      string           `json:"summary"`
	Tags         []string         `json:"tags"`
	Author       string           `json:"author"`
	Agent        string           `json:"agent"`
	Committer    string           `json:"committer,omitempty"`
	Commit       string           `json:"commit,omitempty"`
	Created      time.Time        `json:"created,omitzero"`
	Updated      time.Time        `json:"updated,omitzero"`
	Sources      []string         `json:"sources"`
	Related      []string         `json:"related"`
	Supersedes   []string         `json:"supersedes"`
	SupersededBy []page.Ref       `json:"superseded_by"`
	Backlinks    []page.Ref       `json:"backlinks"`
	Code         []page.Anchor    `json:"code"`
	Anchors      []anchor.Verdict `json:"anchors"`
	anchor.Marks
	Drifted   bool     `json:"drifted"`
	Unchecked []string `json:"unchecked"`
	Body      string   `json:"body"`
}

func shownPageOf(r *library.Reading) shownPage {
	p := r.Page
	shown := shownPage{
		Ref: p.Ref, Path: p.Path(), Summary: p.Abstract(), Tags: p.Tags, Author: p.Author, Agent: p.Agent, Committer: r.Committer,
		Created: p.Created, Updated: p.Updated, Sources: p.Sources, Related: p.Related, Supersedes: p.Supersedes,
		SupersededBy: r.Successors, Backlinks: r.Backlinks, Code: p.Code, Anchors: r.Anchors, Marks: anchor.MarksOf(r.Anchors),
		Drifted: r.Drift != nil, Unchecked: r.Unchecked, Body: r.Text,
	}
	if r.Commit != nil {
		shown.Commit = r.Commit.Hash.String()
	}
	return shown
}
