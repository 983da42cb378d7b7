package hooks

func cursor() host {
	return host{
		name:     "cursor",
		title:    "Cursor",
		folder:   ".cursor",
		programs: []string{"cursor", "cursor-agent"},
		hooks: &hookFile{
			jsonFile: jsonFile{file: ".cursor/hooks.json", versioned: true},
			handler:  `{"command":"git ctx capture turn --agent cursor","timeout":10}`,
			flat:     true,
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
		approval: "trust the workspace in Cursor",
	}
}
