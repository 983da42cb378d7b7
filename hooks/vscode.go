package hooks

func vscode() agent {
	return agent{
		name:  "vscode",
		title: "VS Code",
		mcp: serverFile{
			jsonFile: jsonFile{file: ".vscode/mcp.json"},
			key:      "servers",
			server:   `{"type":"stdio","command":"mcp-ctx","args":[]}`,
		},
		approval: `trust the "ctx" server when VS Code asks`,
	}
}
