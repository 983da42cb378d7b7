package main

import (
	"context"
	"errors"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
)

type searchArguments struct {
	Query *string   `arg:"query"`
	Type  page.Type `arg:"type"`
	Tag   string    `arg:"tag"`
	Limit int       `arg:"limit"`
}

// maxHits is more than one result has room for.
const maxHits = 200

func searchTool() tool {
	return newTool("ctx_search", readOnly,
		"Search team memory by question, identifier or path; or list a type or tag.",
		func(ctx context.Context, s *workplace, args searchArguments) (string, error) {
			query := library.Query{Type: args.Type, Tag: args.Tag, Limit: min(args.Limit, maxHits)}
			if args.Query != nil {
				query.Text = *args.Query
			} else if query.Filter == (library.Filter{}) {
				return "", errors.New("ctx_search: query is required, unless type or tag is given")
			}
			hits, err := s.library.Find(ctx, query)
			if err != nil {
				return "", err
			}
			return report.FramedHits(hits), nil
		})
}
