package hooks

func opencode() agent {
	return agent{
		name:  "opencode",
		title: "OpenCode",
		mcp: serverFile{
			jsonFile: jsonFile{file: "opencode.json"},
			key:      "mcp",
			server:   `{"type":"local","command":["mcp-ctx"],"enabled":true}`,
		},
	}
}
