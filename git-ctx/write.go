package main

import (
	"context"

	"github.com/spf13/cobra"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
)

func writeCommand(a *app) *cobra.Command {
	var request edit.WriteRequest
	var pageType page.Type
	cmd := &cobra.Command{
		Use:   "write SLUG --type TYPE",
		Short: "Create or replace a page, with its body on standard input",
		Long: `Create or replace a page, with its body on standard input. It stays local until you push.

Metadata that you leave out is kept, and an empty value clears it. Lists take
commas, or the flag more than once.`,
		Example: "  git ctx write stripe-subscription --type concept --tag billing \\\n" +
			"    --summary 'A trial belongs to the subscription' --code billing/trial.go#StartTrial < notes.md",
		Args: cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	typeFlag(cmd, &pageType)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if pageType == "" {
			return fault.New(fault.Usage, "add --type with concept, entity, analysis or source", "the page's type is missing")
		}
		return nil
	}
	summary := flags.String("summary", "", "the conclusion, in one `SENTENCE`")
	tags := flags.StringSlice("tag", nil, "the page's `TAGS`")
	related := flags.StringSlice("related", nil, "the `SLUGS` of related pages")
	sources := flags.StringSlice("source", nil, "the `SLUGS` of the source pages behind it")
	supersedes := flags.StringSlice("supersedes", nil, "the `SLUGS` of pages that it retires")
	code := flags.StringSlice("code", nil, "the code that it is about: `PATH`, DIR/, PATH:10-40 or PATH#Symbol")
	flags.StringVar(&request.Author, "author", "", "the `NAME` on a new page (default: git's user.name)")
	flags.StringVar(&request.Agent, "agent", "", "the `NAME` of the agent that wrote it")
	flagAliases(cmd, map[string]string{"tags": "tag", "sources": "source", "reasoning-summary": "summary"})

	cmd.RunE = a.inProject(func(ctx context.Context, l *library.Library, args []string) error {
		request.Slug, request.Type, request.Summary = args[0], string(pageType), ifGiven(cmd, "summary", summary)
		request.Tags, request.Related = ifGiven(cmd, "tag", tags), ifGiven(cmd, "related", related)
		request.Sources, request.Supersedes = ifGiven(cmd, "source", sources), ifGiven(cmd, "supersedes", supersedes)
		request.Code = ifGiven(cmd, "code", code)
		err := fromWorkingDir(l, *code)
		if err != nil {
			return err
		}
		if request.Body, err = a.readBody(ctx, args[0]); err != nil {
			return err
		}
		written, err := edit.Write(ctx, l, nil, request)
		if err != nil {
			return err
		}
		return printResult(a, written, report.Written(written))
	})
	return a.withJSON(cmd)
}

func (a *app) readBody(ctx context.Context, slug string) (string, error) {
	// Before anyone types a page that could not be saved.
	if _, err := page.ParseSlug(slug); err != nil {
		return "", fault.New(fault.Usage, "choose a slug such as retry-policy", "%w", err)
	}
	if isTerminal(a.stdin) {
		a.warn("Type the body, then Ctrl-D. `git ctx edit` opens your editor instead.\n")
	}
	body, err := a.readInput(ctx, page.MaxSize+1)
	return string(body), err
}
