//go:build hosts && linux

package hosts

import "gitctx/tests/testkit"

var gemini = &host{
	name: "gemini", npmPackage: "@google/gemini-cli", version: "0.72.0",
	hookFile: ".gemini/settings.json", stopEvent: "AfterAgent",

	signIn: func(user *testkit.Member, url string) *testkit.Member {
		writeSettings(user, ".gemini/trustedFolders.json", object{user.Dir: "TRUST_FOLDER"})
		writeSettings(user, ".gemini/settings.json", object{
			// Left to choose, it would first ask a model which model to use.
			"model":    object{"name": "gemini-2.5-pro"},
			"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
			"privacy":  object{"usageStatisticsEnabled": false},
			"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		})
		return user.WithEnv("GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_API_KEY=none")
	},
	arguments: func(prompt string, resume bool) []string {
		if resume {
			return []string{"--yolo", "--resume", "latest", "--prompt", prompt}
		}
		return []string{"--yolo", "--prompt", prompt}
	},

	endpoint: ":streamGenerateContent",
	stream:   streamContent,
	isAside:  offersNoTools,

	read:  func(path string) move { return move{tool: "read_file", args: object{"file_path": path}} },
	shell: func(command string) move { return move{tool: "run_shell_command", args: object{"command": command}} },
	create: func(path, text string) move {
		return move{tool: "write_file", args: object{"file_path": path, "content": text}}
	},
	delegate: func(task string) []move {
		return []move{{tool: "invoke_agent", args: object{"agent_name": "generalist", "prompt": task}}}
	},
	conclude: func(text string) move {
		return move{tool: "complete_task", args: object{"result": object{"response": text}}}
	},
	ours: func(tool string, args object) move { return move{tool: "mcp_ctx_" + tool, args: args} },
}

// streamContent speaks the Gemini API.
func streamContent(m move, _ string) []object {
	part := object{"text": m.say}
	if m.tool != "" {
		part = object{"functionCall": object{"name": m.tool, "args": m.args}}
	}
	return []object{{
		"candidates":    []object{{"finishReason": "STOP", "content": object{"role": "model", "parts": []object{part}}}},
		"usageMetadata": object{"promptTokenCount": m.tokens, "totalTokenCount": m.tokens},
	}}
}
