package main

import (
	"context"
	"time"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/recall"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
)

type readArguments struct {
	Slug    string    `arg:"slug"`
	Type    page.Type `arg:"type"`
	Section string    `arg:"section"`
	Offset  int       `arg:"offset"`
}

func readTool() tool {
	return newTool("ctx_read", readOnly,
		"Read a page or one section. No slug: the index.", read)
}

func read(ctx context.Context, s *workplace, args readArguments) (string, error) {
	if args == (readArguments{}) {
		overview, err := s.library.Index(ctx, time.Time{})
		if err != nil {
			return "", err
		}
		return report.Index(overview), nil
	}
	if args.Slug == "" {
		return "", fault.New(fault.Usage, "list the pages of a type with ctx_search", "ctx_read: type, section and offset need a slug")
	}
	r, err := s.library.Read(ctx, library.Request{Name: args.Slug, Type: args.Type, Section: args.Section})
	if err != nil {
		return "", err
	}
	recall.LogOpened(s.library, r)
	text, whole, err := report.FramedPage(r, args.Offset, "ctx_read and offset: %d")
	if whole {
		s.seen.Saw(r.Page)
	} else if err == nil {
		s.seen.SawPart(r.Page, args.Section)
	}
	return text, err
}
