package main

import (
	"context"
	"os"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/handshake"
	"gitctx/plumbing/report"
)

type captureSessionArguments struct {
	SessionID string `arg:"session_id" help:"Yours, from the session-start context"`
	From      int    `arg:"from" help:"First turn; a range comes in full"`
	To        int    `arg:"to" help:"Last turn"`
}

func captureSessionTool() tool {
	return newTool("ctx_capture_session", readOnly,
		"Get this session's recorded turns and the template for a source page on its reasoning. Pushes nothing.",
		func(_ context.Context, s *workplace, args captureSessionArguments) (string, error) {
			choice, err := handshake.Review(s.library.Home, agentSession(args.SessionID), args.From, args.To)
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
