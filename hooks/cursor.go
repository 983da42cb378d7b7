package hooks

import "gitctx/plumbing/host/session"

func cursor() agent {
	return agent{
		name:     "cursor",
		title:    "Cursor",
		folder:   ".cursor",
		programs: []string{"cursor", "cursor-agent"},
		hooks: &hookFile{
			file: ".cursor/hooks.json", versioned: true,
			handler: `{"command":"git ctx capture turn --agent cursor","timeout":10}`,
			flat:    true,
			events: []hookEvent{
				{name: "sessionStart"},
				{name: "beforeSubmitPrompt"},
				{name: "postToolUse", matcher: "Read|Write|ctx_push"},
				{name: "afterAgentResponse"},
			},
		},
		mcp: serverFile{
			jsonFile: jsonFile{file: ".cursor/mcp.json"},
			key:      "mcpServers",
			// Cursor may start a server in the home folder.
			server: `{"type":"stdio","command":"mcp-ctx","args":["-C","${workspaceFolder}"]}`,
		},
		read:     readCursor,
		answer:   answerCursor,
		approval: "trust the workspace in Cursor",
	}
}

func readCursor(p payload) event {
	switch p.Event {
	case "sessionStart":
		return event{moment: sessionStarted}
	case "beforeSubmitPrompt":
		return event{promptSubmitted, session.Exchange{Key: p.GenerationID, Prompt: p.Prompt}}
	case "postToolUse":
		return event{toolUsed, session.Exchange{Tools: []string{p.Tool}, Files: p.toolFile()}}
	case "afterAgentResponse":
		return event{turnEnded, session.Exchange{Key: p.GenerationID, Replies: []string{p.Text}}}
	}
	return event{}
}

func answerCursor(p payload, context string) answer {
	return answer{CursorContext: context, Continue: p.Event == "beforeSubmitPrompt"}
}
