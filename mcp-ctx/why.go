package main

import (
	"context"
	"fmt"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/report"
)

type whyArguments struct {
	Path string `arg:"path,required"`
	Line int    `arg:"line"`
}

func whyTool() tool {
	return newTool("ctx_why", readOnly,
		"The decisions behind a file or line.",
		func(ctx context.Context, s *workplace, args whyArguments) (string, error) {
			ref := anchor.Relative(s.library.Host.Root, s.library.Host.Root, args.Path)
			if args.Line > 0 {
				ref = fmt.Sprintf("%s:%d", ref, args.Line)
			}
			answers, err := s.library.Why(ctx, ref, library.DefaultAnswers)
			if err != nil {
				return "", err
			}
			return report.FramedWhy(answers), nil
		})
}
