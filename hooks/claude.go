package hooks

const claudeName = "claude"

func claude() host {
	return host{
		name:  claudeName,
		title: "Claude Code",
		hooks: &hookFile{
			jsonFile: jsonFile{file: ".claude/settings.json", strict: true},
			handler:  `{"type":"command","command":"git ctx capture turn","timeout":10}`,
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
		approval: `start Claude Code at the top of the repository, and approve the "ctx" server`,
	}
}
