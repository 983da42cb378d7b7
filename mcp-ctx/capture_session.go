package main

import (
	"context"
	"os"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/handshake"
	"gitctx/plumbing/report"
)

type captureSessionArguments struct {
	SessionID string `arg:"session_id"`
	From      int    `arg:"from"`
	To        int    `arg:"to"`
}

func captureSessionTool() tool {
	return newTool("ctx_capture_session", readOnly,
		"This session's turns (from, to: a range in full) and the source page template.",
		func(ctx context.Context, s *workplace, args captureSessionArguments) (string, error) {
			choice, err := handshake.Review(ctx, s.library.Home, agentSession(args.SessionID), args.From, args.To)
			switch {
			case err != nil:
				return "", err
			case choice != nil && args.From+args.To > 0:
				return report.CapturedTurns(*choice), nil
			}
			return report.CaptureTemplate(choice), nil
		})
}

// agentSession is what we know of the session that is calling.
func agentSession(named string) handshake.Session {
	caller := handshake.Session{Hinted: session.SessionID(os.Getenv("CLAUDE_CODE_SESSION_ID"))}
	if named != "" {
		caller.Named = session.NewSessionID(named)
	}
	return caller
}
