package hooks

import (
	"cmp"
	"strings"

	"gitctx/hooks/transcript"
	"gitctx/plumbing/host/session"
)

const claudeName = "claude"

func claude() agent {
	return agent{
		name:  claudeName,
		title: "Claude Code",
		hooks: &hookFile{
			file: ".claude/settings.json", strict: true,
			handler: `{"type":"command","command":"git ctx capture turn","timeout":10}`,
			events: []hookEvent{
				{name: "SessionStart"},
				{name: "UserPromptSubmit"},
				{name: "PostToolUse", matcher: "Read|Edit|MultiEdit|Write|NotebookEdit"},
				{name: "Stop"},
			},
		},
		mcp: serverFile{
			jsonFile: jsonFile{file: ".mcp.json", strict: true},
			key:      "mcpServers",
			server:   `{"type":"stdio","command":"mcp-ctx","args":[]}`,
		},
		read:     readClaude,
		answer:   answerClaude,
		approval: `start Claude Code at the top of the repository, and approve the "ctx" server`,
	}
}

func readClaude(p payload) event {
	switch p.Event {
	case "SessionStart":
		return event{moment: sessionStarted}
	case "UserPromptSubmit":
		// Kept in case the transcript is missing, lags, or is too long to search.
		return event{promptSubmitted, session.Exchange{Key: p.PromptID, Prompt: p.Prompt}}
	case "PostToolUse":
		return event{toolUsed, session.Exchange{Tools: []string{p.Tool}, Files: p.toolFile()}}
	case "Stop", "":
		turn := transcript.LastTurn(p.Transcript)
		// The file is written late, so the final message may not be in it yet.
		if final := strings.TrimSpace(p.LastMessage); final != "" {
			for n := len(turn.Replies); n > 0 && isPartOf(turn.Replies[n-1], final); n-- {
				turn.Replies = turn.Replies[:n-1]
			}
			turn.Replies = append(turn.Replies, final)
		}
		return event{turnEnded, session.Exchange{
			Key: cmp.Or(p.PromptID, turn.ID), Prompt: turn.Prompt, Replies: turn.Replies, Tools: turn.Tools, Files: turn.Files,
		}}
	}
	return event{}
}

func isPartOf(block, message string) bool { return strings.Contains(message, strings.TrimSpace(block)) }

func answerClaude(p payload, context string) answer {
	a := answerNested(p, context)
	if p.Timestamp != "" { // Copilot CLI or VS Code, running Claude Code's hooks
		a.CopilotContext = context
	}
	return a
}
