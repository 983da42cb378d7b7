//go:build hosts && linux

package hosts

import (
	"fmt"
	"path/filepath"
	"strings"

	"gitctx/tests/testkit"
)

const codexConfig = `model_provider = "loopback"
model_providers.loopback = {name = "loopback", base_url = "%s/v1", wire_api = "responses", env_key = "LOOPBACK_KEY"}
projects.%q.trust_level = "trusted"
sandbox_mode = "workspace-write"
analytics.enabled = false
check_for_update_on_startup = false
`

var codex = &host{
	name: "codex", npmPackage: "@openai/codex", version: "0.177.4",
	hookFile: ".codex/hooks.json", stopEvent: "Stop",

	signIn: func(user *testkit.Member, url string) *testkit.Member {
		user.WriteFile(filepath.Join(user.Home, ".codex/config.toml"), fmt.Sprintf(codexConfig, url, user.Dir))
		return user.WithEnv("LOOPBACK_KEY=none")
	},
	arguments: func(prompt string, resume bool) []string {
		// Only its interactive screen can approve a hook.
		start := []string{"exec", "--dangerously-bypass-hook-trust"}
		if resume {
			return append(start, "resume", "--last", prompt)
		}
		return append(start, prompt)
	},

	endpoint: "/v1/responses",
	stream:   streamResponses,
	isAside:  func(request string) bool { return strings.Contains(request, `\"request_kind\":\"compaction\"`) },

	shell: func(command string) move { return codexCall("exec_command", object{"cmd": command}) },
	create: func(path, text string) move {
		return codexCall("apply_patch", "*** Begin Patch\n*** Add File: "+path+"\n+"+text+"\n*** End Patch")
	},
	delegate: func(task string) []move {
		return []move{
			{namespace: "collaboration", tool: "spawn_agent", args: object{"task_name": "investigate", "message": task, "fork_turns": "none"}},
			{namespace: "collaboration", tool: "wait_agent", args: object{"timeout_ms": 60_000}},
		}
	},
	conclude: say,
	ours:     func(tool string, args object) move { return codexCall("mcp__ctx__"+tool, args) },
}

// codexCall is JavaScript, from which Codex's model calls most tools.
func codexCall(tool string, argument any) move {
	return move{tool: "exec", code: fmt.Sprintf("text(await tools.%s(%s))", tool, encode(argument))}
}

// streamResponses speaks OpenAI's Responses API.
func streamResponses(m move, id string) []object {
	item := object{"type": "message", "id": "msg_" + id, "role": "assistant", "content": []object{{"type": "output_text", "text": m.say}}}
	switch {
	case m.code != "":
		item = object{"type": "custom_tool_call", "call_id": "call_" + id, "name": m.tool, "input": m.code}
	case m.tool != "":
		item = object{"type": "function_call", "call_id": "call_" + id, "namespace": m.namespace, "name": m.tool, "arguments": encode(m.args)}
	}
	response := object{"id": "resp_" + id, "usage": object{"input_tokens": m.tokens, "output_tokens": 0, "total_tokens": m.tokens}}
	return []object{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": response},
	}
}
