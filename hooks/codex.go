package hooks

import (
	"strings"

	"gitctx/plumbing/host/session"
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
				{name: "PostToolUse", matcher: "Bash|Edit|Write|mcp__ctx__ctx_push"},
				{name: "Stop"},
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
	switch p.Event {
	case "SessionStart":
		return event{moment: sessionStarted}
	case "UserPromptSubmit":
		return event{promptSubmitted, session.Exchange{Key: p.TurnID, Prompt: p.Prompt}}
	case "PostToolUse":
		return event{toolUsed, session.Exchange{Tools: []string{p.Tool}, Files: codexFiles(p.ToolInput.Command)}}
	case "Stop":
		return event{turnEnded, session.Exchange{Key: p.TurnID, Replies: []string{p.LastMessage}}}
	}
	return event{}
}

// codexFiles finds what may be file names in a patch or a shell command: Codex
// has no tool that reads a file.
func codexFiles(command string) []string {
	if !strings.Contains(command, "*** Begin Patch") {
		firstLine, _, _ := strings.Cut(command, "\n") // the rest may be a here-document
		return strings.FieldsFunc(firstLine, func(r rune) bool { return strings.ContainsRune(" \t\"'|&;<>()", r) })
	}
	var files []string
	for line := range strings.Lines(command) {
		if header, file, ok := strings.Cut(line, ": "); ok && strings.HasPrefix(header, "*** ") {
			files = append(files, strings.TrimSpace(file))
		}
	}
	return files
}
