package hooks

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
				{name: "postToolUse", matcher: "Read|Write|ctx_push|Shell|Grep|ctx_read|ctx_write_page|ctx_edit_page"},
				{name: "afterAgentResponse"},
				{name: "preCompact"},
				{name: "stop"},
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
	case "preCompact":
		return event{emptied: true}
	case "beforeSubmitPrompt":
		return event{moment: promptSubmitted, Key: p.GenerationID, Prompt: p.Prompt, deaf: true}
	case "postToolUse":
		return event{moment: toolUsed}
	case "afterAgentResponse":
		return event{moment: turnEnded, Key: p.GenerationID, Replies: []string{p.Text}}
	case "stop", "sessionEnd":
		return event{moment: turnBroken} // unless a response has ended it
	}
	return event{}
}

func answerCursor(p payload, context string) answer {
	return answer{CursorContext: context, Continue: p.Event == "beforeSubmitPrompt"}
}
