package main

import (
	"context"
	"fmt"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/report"
)

type whyArguments struct {
	Path string `arg:"path,required" help:"a file or folder, from the top of the repository or absolute"`
	Line int    `arg:"line" help:"puts the pages about this line first"`
}

func whyTool() tool {
	return newTool("ctx_why", readOnly,
		"Why is this code the way it is? Gives the team's pages about a file, closest first, each with its conclusion "+
			"and the alternatives that were rejected. Call it before you change unfamiliar code.",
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
