package hooks

func codex() host {
	return host{
		name:     "codex",
		title:    "Codex",
		folder:   ".codex",
		programs: []string{"codex"},
		hooks: &hookFile{
			jsonFile: jsonFile{file: ".codex/hooks.json", strict: true},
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
			server: `command = "mcp-ctx"
env_vars = ["SSH_AUTH_SOCK", "GIT_SSH_COMMAND", "XDG_CONFIG_HOME", "CONTEXO_DISTILL_DISABLE", "CONTEXO_DRIFT_DISABLE"]`,
		},
		approval: "trust the project in Codex, and approve the hooks under /hooks",
	}
}
