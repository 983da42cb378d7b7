package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"gitctx/plumbing/ops/recall"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
	"gitctx/plumbing/text/frame"
)

// callLimit is under the 60 seconds after which Codex gives up on a call.
const callLimit = 50 * time.Second

// serve runs one call of a tool or one read of a resource. It is the only way
// for text, a result's or an error's, to reach the model: the error
// comes back only to be classified.
func (c *connection) serve(ctx context.Context, run func(context.Context, *workplace) (string, error)) (text string, err error) {
	ctx, release := c.input.outlive(ctx)
	defer release()
	ctx, cancel := context.WithTimeoutCause(ctx, callLimit,
		fault.New(fault.Failed, "run the same `git ctx` command in a terminal, where it has no time limit", "stopped after %s", callLimit))
	defer cancel()
	client, _ := clientOf(ctx)
	ctx = git.WithClient(ctx, cmp.Or(client, "mcp"))

	s, err := c.find()
	if err == nil {
		s.library.Host.Git.ForgetSettings()
		text, err = run(ctx, s)
		s.library.Home.Shelter(ctx)
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	// Text that comes with an error is framed already, and explains it.
	if err != nil {
		text = frame.Plain(report.Error(err)) + text
	}
	return frame.Exit(text), err
}

func (c *connection) toolHandler(t tool) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if question := c.rootsQuestion(ctx, request.Params.InputResponses); question != nil {
			return question.ToolResult(), nil
		}
		text, err := c.serve(ctx, func(ctx context.Context, s *workplace) (string, error) {
			text, err := t.run(ctx, s, request)
			return text + frame.Plain(s.library.Home.TakeNotices()) + overdue(ctx, s, len(text)), err
		})
		result := mcp.NewToolResultText(text)
		result.IsError = err != nil
		return result, nil
	}
}

// overdue gives the pages that a hook could not, after a result that has room for them.
func overdue(ctx context.Context, s *workplace, used int) string {
	client, _ := clientOf(ctx)
	hooksSpeak := slices.ContainsFunc([]string{"claude-code", "codex", "gemini"}, func(name string) bool { return strings.HasPrefix(client, name) })
	if hooksSpeak || used > frame.DefaultLimit*9/10 {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, recall.Patience)
	defer cancel()
	given, err := recall.Overdue(ctx, s.library)
	s.library.Host.Errors().Record("recall", err)
	return given.Log(s.library, report.Recall(given))
}
