package hooks

import (
	"bufio"
	"cmp"
	"io"
	"unicode"

	"gitctx/hooks/hostjson"
	"gitctx/plumbing/host/session"
	"gitctx/plumbing/sys/files"
)

const largestPayload = 32 << 20

// payload is what any host sends to a hook.
type payload struct {
	Event          string   `json:"hook_event_name"`
	Session        string   `json:"session_id"`
	Conversation   string   `json:"conversation_id"`
	Subagent       string   `json:"agent_id"`
	PromptID       string   `json:"prompt_id"`
	TurnID         string   `json:"turn_id"`
	GenerationID   string   `json:"generation_id"`
	Dir            string   `json:"cwd"`
	WorkspaceRoots []string `json:"workspace_roots"`
	Transcript     string   `json:"transcript_path"`
	Timestamp      string   `json:"timestamp"`
	CursorVersion  string   `json:"cursor_version"`
	Source         string   `json:"source"`
	Prompt         string   `json:"prompt"`
	LastMessage    string   `json:"last_assistant_message"`
	Text           string   `json:"text"`
	PromptResponse string   `json:"prompt_response"`
	Tool           string   `json:"tool_name"`
	ToolInput      struct {
		FilePath     string `json:"file_path"`
		NotebookPath string `json:"notebook_path"`
		Path         string `json:"path"`
		Command      string `json:"command"`
	} `json:"tool_input"`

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
	case p.Event == "AfterAgent" || p.Event == "AfterTool" || flag == "gemini":
		return gemini()
	case p.TurnID != "" || flag == "codex":
		return codex()
	}
	return claude()
}

func (p payload) toolFile() []string {
	return []string{cmp.Or(p.ToolInput.FilePath, p.ToolInput.NotebookPath, p.ToolInput.Path)}
}

// moment is a point in a session that a hook reports.
type moment int

const (
	irrelevant moment = iota
	sessionStarted
	promptSubmitted
	toolUsed
	turnEnded
)

// event is a payload in terms that are the same for every host. The exchange
// holds the part of the turn that the moment is about.
type event struct {
	moment moment
	session.Exchange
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
	Context string `json:"additionalContext"`
}

// answerNested gives context in the form that Claude Code, Codex and Gemini CLI share.
func answerNested(p payload, context string) answer {
	if context == "" {
		return answer{}
	}
	return answer{Nested: &nestedAnswer{Event: p.Event, Context: context}}
}
