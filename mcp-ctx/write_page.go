package main

import (
	"context"
	"errors"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
)

type writePageArguments struct {
	Slug       string    `arg:"slug,required" help:"kebab-case"`
	Type       page.Type `arg:"type,required"`
	Body       string    `arg:"body,required"`
	Summary    *string   `arg:"reasoning_summary"`
	Tags       *[]string `arg:"tags"`
	Related    *[]string `arg:"related"`
	Sources    *[]string `arg:"sources"`
	Code       *[]string `arg:"code" help:"path, dir/, path:10-40 or path#Symbol"`
	Supersedes *[]string `arg:"supersedes" help:"Slugs that it retires"`
	Author     string    `arg:"author"`
	Agent      string    `arg:"agent"`
	Replace    bool      `arg:"replace" help:"Overwrite unread text"`
}

func writePageTool() tool {
	return newTool("ctx_write_page", destroys|idempotent,
		"Create a page, or replace its whole body. Types: concept (a mechanism and why), entity (a component), "+
			"analysis (options compared), source (how a session decided). Every time, give a reasoning_summary that states the conclusion, "+
			"and a '## Agent Reasoning' section on what you weighed and rejected. Omitted metadata is kept; an empty value clears it.",
		func(ctx context.Context, s *workplace, args writePageArguments) (string, error) {
			return s.written(edit.Write(ctx, s.library, &s.seen, edit.WriteRequest{
				Slug: args.Slug, Type: string(args.Type), Body: args.Body,
				Summary: args.Summary, Tags: args.Tags, Related: args.Related, Sources: args.Sources, Code: args.Code, Supersedes: args.Supersedes,
				Author: args.Author, Agent: args.Agent, Replace: args.Replace,
			}))
		})
}

// written reports a write. One that the guard refused comes with the text that
// the model had not seen.
func (s *workplace) written(result *edit.Written, err error) (string, error) {
	if err == nil {
		s.own.Add(s.library.Home, result.Ref)
		return report.Written(result), nil
	}
	guard, refused := errors.AsType[*edit.GuardError](err)
	if !refused {
		return "", err
	}
	text, whole := report.CurrentText(guard.Current)
	if whole {
		s.seen.Saw(guard.Current)
	}
	return text, err
}
