package hooks

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"strings"
	"unicode"

	"gitctx/hooks/hostjson"
	"gitctx/hooks/transcript"
	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/recall"
	"gitctx/plumbing/sys/files"
)

const largestPayload = 32 << 20

// payload is what any host sends to a hook.
type payload struct {
	Event          string     `json:"hook_event_name"`
	Session        string     `json:"session_id"`
	Conversation   string     `json:"conversation_id"`
	Subagent       string     `json:"agent_id"`
	PromptID       string     `json:"prompt_id"`
	TurnID         string     `json:"turn_id"`
	GenerationID   string     `json:"generation_id"`
	Dir            string     `json:"cwd"`
	WorkspaceRoots []string   `json:"workspace_roots"`
	Transcript     string     `json:"transcript_path"`
	Timestamp      string     `json:"timestamp"`
	CursorVersion  string     `json:"cursor_version"`
	Source         string     `json:"source"`
	Prompt         string     `json:"prompt"`
	LastMessage    string     `json:"last_assistant_message"`
	Text           string     `json:"text"`
	PromptResponse string     `json:"prompt_response"`
	Tool           string     `json:"tool_name"`
	ToolInput      toolInput  `json:"tool_input"`
	ToolResponse   toolOutput `json:"tool_response"`
	ToolOutput     toolOutput `json:"tool_output"`
	Error          string     `json:"error"`
	Interrupted    bool       `json:"is_interrupt"`
	SubagentType   string     `json:"agent_type"`
	Prolonged      bool       `json:"stop_hook_active"`
	Trigger        string     `json:"trigger"`
	ToolResult     struct {
		Text string `json:"text_result_for_llm"`
	} `json:"tool_result"`
	Attachments []struct {
		Path string `json:"file_path"`
	} `json:"attachments"`

	// VS Code's spellings.
	CamelEvent   string `json:"hookEventName"`
	CamelSession string `json:"sessionId"`
}

// readPayload reads one JSON object, and does not wait for the input to end.
func readPayload(input io.Reader) (payload, error) {
	reader := bufio.NewReader(io.LimitReader(input, largestPayload))
	// Cursor on Windows sends one or two byte-order marks.
	for mark, _ := reader.Peek(3); string(mark) == "\uFEFF"; mark, _ = reader.Peek(3) {
		_, _ = reader.Discard(3)
	}
	var p payload
	err := hostjson.ReadFirst(reader, &p)
	p.Event = cmp.Or(p.Event, p.CamelEvent)
	p.Session = cmp.Or(p.Conversation, p.Session, p.CamelSession)
	for i, root := range p.WorkspaceRoots {
		p.WorkspaceRoots[i] = files.FromURIPath(root)
	}
	return p, err
}

// sender trusts the payload over the flag: several hosts run Claude Code's hooks as their own.
func (p payload) sender(flag string) agent {
	switch {
	case p.CursorVersion != "" || p.Conversation != "" && (p.Event == "" || unicode.IsLower(rune(p.Event[0]))):
		return cursor()
	case strings.HasPrefix(p.Event, "After") || strings.HasPrefix(p.Event, "Before") || flag == "gemini":
		return gemini()
	case p.TurnID != "" || flag == "codex":
		return codex()
	}
	return claude()
}

// moment is a point in a session that a hook reports.
type moment int

const (
	irrelevant moment = iota
	sessionStarted
	promptSubmitted
	toolPending
	toolUsed
	subagentStarted
	subagentEnded
	turnEnded
	turnBroken // it was interrupted, it failed, or the session ended
)

// event is a payload in terms that are the same for every host. The exchange
// holds the part of the turn that the moment is about.
type event struct {
	moment moment
	session.Exchange
	outcome recall.Outcome // of a command
	// emptied says that the model has lost its context, and deaf that the host takes no text now.
	emptied, deaf bool
	// hidesSubagents is set by a host that tells nothing from inside a subagent.
	hidesSubagents bool
	// transcript reads the host's own record of the last turn.
	transcript func(path string) transcript.Turn
}

// commonEvent reads the events that Claude Code and Codex share.
func (p payload) commonEvent(key string) (e event) {
	switch p.Event {
	case "SessionStart":
		return event{moment: sessionStarted, emptied: p.Source == "compact" || p.Source == "clear"}
	case "UserPromptSubmit":
		if p.Subagent == "" { // else it is the task, which the subagent's start has dealt with
			return event{moment: promptSubmitted, Key: key, Prompt: p.Prompt}
		}
	case "PreToolUse":
		e.moment = toolPending
	case "PostToolUse":
		e.moment = toolUsed
	case "SubagentStart":
		e.moment = subagentStarted
	case "SubagentStop":
		return event{moment: subagentEnded, Key: p.Subagent, Prompt: p.SubagentType, Replies: []string{p.LastMessage}}
	case "Stop":
		return event{moment: turnEnded, Key: key}
	case "Interrupt", "StopFailure", "SessionEnd":
		e.moment = turnBroken
	}
	return e
}

// answer is what a hook prints. Each host reads the field that it knows.
type answer struct {
	Nested         *nestedAnswer `json:"hookSpecificOutput,omitempty"`
	CopilotContext string        `json:"additionalContext,omitempty"`
	CursorContext  string        `json:"additional_context,omitempty"`
	Continue       bool          `json:"continue,omitempty"`
}

type nestedAnswer struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext,omitempty"`
	// ToolInput replaces the arguments of a tool, in Gemini CLI.
	ToolInput map[string]json.RawMessage `json:"tool_input,omitempty"`
}

// answerNested gives context in the form that Claude Code, Codex and Gemini CLI share.
func answerNested(p payload, context string) answer {
	if context == "" {
		return answer{}
	}
	return answer{Nested: &nestedAnswer{Event: p.Event, Context: context}}
}
