package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

type object = map[string]any

// agent stands in for Claude Code: it starts mcp-ctx, calls its tools and fires
// the hooks. What the model would say is written in the story.
type agent struct {
	*person
	client *client.Client
}

const patience = 2 * time.Minute

func (p *person) agent() *agent {
	start := func(context.Context, string, []string, []string) (*exec.Cmd, error) {
		return p.command(filepath.Join(p.bin, "mcp-ctx")), nil
	}
	c := client.NewClient(transport.NewStdioWithOptions("mcp-ctx", nil, nil, transport.WithCommandFunc(start)))
	p.check(c.Start(context.Background()))
	if p.err == nil {
		p.closers = append(p.closers, c)
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		_, err := c.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
			ProtocolVersion: mcp.LATEST_PROTOCOL_VERSION,
			ClientInfo:      mcp.Implementation{Name: "claude-code", Version: "demo"},
		}})
		p.check(err)
	}
	return &agent{p, c}
}

func (a *agent) call(tool string, args object) output {
	if a.err != nil {
		return output{stage: a.stage}
	}
	a.say(action, "\n   %s's agent calls %s", a.name, tool)
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if name != "body" {
			a.say(aside, "       %s: %v", name, args[name])
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	result, err := a.client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		a.check(err)
		return output{stage: a.stage}
	}
	text := mcp.GetTextFromContent(result.Content[0])
	if result.IsError {
		a.check(fmt.Errorf("%s: %s", tool, text))
	}
	return output{a.stage, text}
}

// hook fires an event, and returns the context that it adds for the model.
func (a *agent) hook(event string, payload object) output {
	maps.Copy(payload, object{"hook_event_name": event, "session_id": a.name + "-session", "cwd": a.clone})
	answer := a.offstage(a.encode(payload), "ctx", "capture", "turn")
	var added struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if strings.TrimSpace(answer.text) != "" {
		a.check(json.Unmarshal([]byte(answer.text), &added))
	}
	return output{a.stage, added.HookSpecificOutput.AdditionalContext}
}

// hears takes a prompt.
func (a *agent) hears(prompt string) output {
	a.say(action, "\n   %s: %s", a.name, prompt)
	return a.hook("UserPromptSubmit", object{"prompt": prompt})
}

// opens reads a file of the code.
func (a *agent) opens(file string) output {
	a.say(action, "\n   %s's agent opens %s", a.name, file)
	return a.hook("PostToolUse", object{"tool_name": "Read", "tool_input": object{"file_path": filepath.Join(a.clone, file)}})
}

// answers plays one turn, in which the agent reads a file before it replies.
func (a *agent) answers(prompt, file, reply string) {
	a.say(action, "\n   %s: %s\n   agent: %s", a.name, prompt, reply)
	record := func(role string, content any) string {
		return a.encode(object{"type": role, "message": object{"role": role, "content": content}})
	}
	transcript := a.save("../transcript.jsonl", record("user", prompt)+
		record("assistant", []object{{"type": "tool_use", "id": "t1", "name": "Read", "input": object{"file_path": filepath.Join(a.clone, file)}}})+
		record("user", []object{{"type": "tool_result", "tool_use_id": "t1", "content": "package billing"}})+
		record("assistant", []object{{"type": "text", "text": reply}}))
	a.hook("Stop", object{"transcript_path": transcript, "prompt_id": "p1", "last_assistant_message": reply})
}

func (a *agent) encode(value object) string {
	line, err := json.Marshal(value)
	a.check(err)
	return string(line) + "\n"
}
