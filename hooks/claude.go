package hooks

import (
	"cmp"

	"gitctx/hooks/transcript"
	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/recall"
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
				// Copilot CLI runs this file too, and refuses a tool if the hook before it fails, as it does without git-ctx.
				{name: "PreToolUse", matcher: "Edit|MultiEdit|Write|NotebookEdit|Agent|Task", handler: `{"type":"command","command":"git ctx capture turn || exit 0","timeout":10}`},
				{name: "PostToolUse", matcher: "Read|Edit|MultiEdit|Write|NotebookEdit|Grep|Bash|mcp__ctx__ctx_read|mcp__ctx__ctx_write_page|mcp__ctx__ctx_edit_page"},
				{name: "PostToolUseFailure", matcher: "Bash"},
				{name: "SubagentStart"},
				{name: "SubagentStop"},
				{name: "Stop"},
				{name: "SessionEnd"},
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
	p.Event = cmp.Or(p.Event, "Stop")
	e := p.commonEvent(p.PromptID)
	e.transcript, e.outcome = transcript.LastTurn, recall.Succeeded
	switch {
	case p.Event == "PostToolUseFailure" && !p.Interrupted:
		e.moment, e.outcome = toolUsed, recall.Failed
	case e.moment == subagentEnded && p.SubagentType == "":
		return event{} // one of the program's own, such as its suggester of prompts
	case e.moment == turnEnded:
		turn := transcript.LastTurn(p.Transcript)
		e.Exchange = session.Exchange{
			Key: cmp.Or(p.PromptID, turn.ID), Prompt: turn.Prompt, Replies: turn.EndingIn(p.LastMessage), Tools: turn.Tools, Files: turn.Files,
		}
	}
	if p.Timestamp != "" { // Copilot CLI or VS Code, running Claude Code's hooks
		e.deaf = e.moment == promptSubmitted || e.moment == toolPending
		if e.outcome == recall.Succeeded {
			e.outcome = recall.Untold // to them a tool succeeds even if its command fails
		}
		e.emptied = e.emptied || p.Source == "resume"
	}
	return e
}

func answerClaude(p payload, context string) answer {
	a := answerNested(p, context)
	if p.Timestamp != "" { // Copilot CLI or VS Code, running Claude Code's hooks
		a.CopilotContext = context
	}
	return a
}
