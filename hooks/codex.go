package hooks

import (
	"gitctx/hooks/transcript"
	"gitctx/plumbing/sys/git"
)

func codex() agent {
	return agent{
		name:     "codex",
		title:    "Codex",
		folder:   ".codex",
		programs: []string{"codex"},
		hooks: &hookFile{
			file: ".codex/hooks.json", strict: true,
			// Codex approves a hook by its hash: a change here makes every user approve again.
			handler: `{"type":"command","command":"git ctx capture turn --agent codex","timeout":10}`,
			events: []hookEvent{
				{name: "SessionStart"},
				{name: "UserPromptSubmit"},
				{name: "PostToolUse", matcher: "Bash|Edit|Write|mcp__ctx__ctx_push|mcp__ctx__ctx_read|mcp__ctx__ctx_write_page|mcp__ctx__ctx_edit_page"},
				{name: "Stop"},
				{name: "PreToolUse", matcher: "Edit|Write|spawn_agent|collaborationspawn_agent"},
				{name: "SubagentStart"},
				{name: "SubagentStop"},
				// Codex allows this one no more time.
				{name: "SessionEnd", handler: `{"type":"command","command":"git ctx capture turn --agent codex","timeout":3}`},
			},
		},
		mcp: tomlServerFile{
			file: ".codex/config.toml",
			// Codex hands a server only the variables that are named.
			variables: append(git.UserVariables(), "CONTEXO_DISTILL_DISABLE", "CONTEXO_DRIFT_DISABLE", "CONTEXO_TIMEOUT"),
			// It asks before every tool that writes. These change only this clone; ctx_push still asks.
			approved: []string{"ctx_write_page", "ctx_edit_page", "ctx_pull"},
		},
		read:     readCodex,
		answer:   answerNested,
		approval: "trust the project in Codex, and approve the hooks under /hooks",
	}
}

func readCodex(p payload) event {
	e := p.commonEvent(p.TurnID)
	if e.transcript = transcript.LastCodexTurn; e.moment == turnEnded {
		e.Replies = []string{p.LastMessage}
		if turn := transcript.LastCodexTurn(p.Transcript); turn.ID == p.TurnID {
			e.Replies = turn.EndingIn(p.LastMessage)
		}
	}
	return e
}
