//go:build hosts && linux

package hosts

import "gitctx/tests/testkit"

var claude = &host{
	name: "claude", npmPackage: "@anthropic-ai/claude-code", version: "2.1.358",
	hookFile: ".claude/settings.json", stopEvent: "Stop",

	signIn: func(user *testkit.Member, url string) *testkit.Member {
		writeSettings(user, ".claude.json", object{"hasCompletedOnboarding": true, "projects": object{user.Dir: object{"hasTrustDialogAccepted": true}}})
		writeSettings(user, ".claude/settings.json", object{
			"enabledMcpjsonServers": []string{"ctx"},
			"permissions":           object{"defaultMode": "default", "allow": []string{"Bash", "Edit", "Write", "EnterWorktree", "ExitWorktree", "mcp__ctx"}},
		})
		return user.WithEnv("ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	},
	arguments: func(prompt string, resume bool) []string {
		if resume {
			return []string{"--continue", "--print", prompt}
		}
		return []string{"--print", prompt}
	},

	endpoint: "/v1/messages",
	stream:   streamMessages,
	isAside:  offersNoTools,

	read:  func(path string) move { return move{tool: "Read", args: object{"file_path": path}} },
	shell: func(command string) move { return move{tool: "Bash", args: object{"command": command}} },
	create: func(path, text string) move {
		return move{tool: "Write", args: object{"file_path": path, "content": text}}
	},
	delegate: func(task string) []move {
		return []move{{tool: "Agent", args: object{"description": "Investigate", "prompt": task, "run_in_background": false}}}
	},
	conclude: say,
	ours:     func(tool string, args object) move { return move{tool: "mcp__ctx__" + tool, args: args} },
}

// streamMessages speaks Anthropic's Messages API.
func streamMessages(m move, id string) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": m.say}, "end_turn"
	if m.tool != "" {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": m.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(m.args)}, "tool_use"
	}
	usage := object{"input_tokens": m.tokens, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"type": "message", "id": "msg_" + id, "role": "assistant", "model": "scripted", "content": []object{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}
