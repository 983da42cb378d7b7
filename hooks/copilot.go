package hooks

func copilot() agent {
	return agent{
		name:  "copilot",
		title: "Copilot CLI",
		mcp: serverFile{
			// It reads .mcp.json too; a file of its own can be removed without unwiring Claude Code.
			jsonFile: jsonFile{file: ".github/mcp.json"},
			key:      "mcpServers",
			server:   `{"type":"stdio","command":"mcp-ctx","args":[]}`,
		},
		approval: "trust the folder in Copilot CLI, and start it with --allow-all-mcp-server-instructions",
	}
}
