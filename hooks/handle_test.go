package hooks_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gitctx/hooks"
	"gitctx/plumbing/host"
	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/source"
)

// capturing is a repository with just enough of a store for capture.
func capturing(t *testing.T) *host.Host {
	t.Helper()
	ws := repository(t, files{".git/contexo/HEAD": "", ".contexo/config.toml": "", "billing/trial.go": "", "billing/plan.go": ""})
	must(library.Open(ws.Root, source.Caller{}))
	files{"claude-transcript.jsonl": fixture(ws, "claude-transcript")}.write(t, ws.Root)
	return ws
}

func fixture(ws *host.Host, name string) string {
	return strings.ReplaceAll(string(must(os.ReadFile("testdata/"+name+".jsonl"))), "$ROOT", filepath.ToSlash(ws.Root))
}

func fire(t *testing.T, payload string) {
	t.Helper()
	if answer := hooks.Handle(t.Context(), "", strings.NewReader(payload)); !json.Valid(answer) {
		t.Errorf("the answer to %.100q is %q", payload, answer)
	}
}

func claudeEvent(ws *host.Host, event string, fields ...string) string {
	payload := map[string]string{"hook_event_name": event, "session_id": "s1", "cwd": ws.Root, "transcript_path": filepath.Join(ws.Root, "t.jsonl")}
	for pair := range slices.Chunk(fields, 2) {
		payload[pair[0]] = pair[1]
	}
	return string(must(json.Marshal(payload)))
}

func wantTurns(t *testing.T, ws *host.Host, want ...string) {
	t.Helper()
	var got []string
	for _, turn := range must(session.Buffers(ws.LocalPath("pending")).Read("s1")).Turns {
		got = append(got, fmt.Sprintf("%.60s|%.60s|%v|%v", turn.User, turn.Assistant, turn.Tools, turn.Files))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got turns %q, want %q", got, want)
	}
}

func TestEachHostsTurnIsRecordedOnce(t *testing.T) {
	t.Parallel()
	for host, want := range map[string]string{
		"claude": "why two invoices?|Checking.\n\nThe queue retries.|[Grep Read]|[billing/trial.go]",
		"codex":  "why two invoices?|The queue retries.|[Bash apply_patch]|[billing/trial.go billing/plan.go]",
		"cursor": "why two invoices?|Checking.\n\nThe queue retries.|[Read]|[billing/trial.go]",
		"gemini": "why two invoices?|The queue retries.|[read_file]|[billing/trial.go]",
	} {
		ws := capturing(t)
		for payload := range strings.Lines(fixture(ws, host)) {
			fire(t, payload)
			fire(t, "\uFEFF\uFEFF"+payload)
		}
		wantTurns(t, ws, want)
	}
}

func said(role, content string) string {
	return `{"type":"` + role + `","message":{"role":"` + role + `","content":` + content + "}}\n"
}

func TestAwkwardTranscripts(t *testing.T) {
	t.Parallel()
	huge := strings.Repeat("x", 5<<20)
	result := said("user", `[{"type":"tool_result","content":"`+huge+`"}]`)
	prompt := said("user", `"why?"`)
	for name, c := range map[string]struct{ transcript, noted, want string }{
		"a 5 MB tool result":   {prompt + result, "", "why?"},
		"a 5 MB reply":         {prompt + said("assistant", `"`+huge+`"`), "", "why?"},
		"a 5 MB image":         {said("user", `[{"type":"image","source":{"data":"`+huge+`"}},{"type":"text","text":"why?"}]`), "", "why?"},
		"damage and CRLF":      {strings.Replace(prompt, "\n", "\r\n", 1) + "\x00garbage\n\n" + `{"type":"assistant","mess`, "", "why?"},
		"the reply is written": {prompt + said("assistant", `[{"type":"text","text":"Because."}]`), "", "why?"},
		"an interruption":      {prompt + said("user", `"[Request interrupted by user]"`), "", "why?"},
		"typed mid-turn":       {prompt + `{"type":"attachment","attachment":{"type":"queued_command","prompt":"and when?"}}` + "\n", "why?", "why?\n\nand when?"},
		"a slash command":      {said("user", `"<command-message>r</command-message><command-name>/review</command-name><command-args>billing</command-args>"`), "", "/review billing"},
		"recall in the prompt": {said("user", `"<CTX_RECALL>\nrecalled\n</CTX_RECALL>\nwhy?"`), "", "why?"},
		"out of reach":         {prompt + result + result, "why?", "why?"},
		"a whole turn behind":  {said("user", `"the turn before"`), "why?", "why?"},
		"missing":              {"", "why?", "why?"},
	} {
		t.Run(name, func(t *testing.T) {
			ws := capturing(t)
			if c.transcript != "" {
				files{"t.jsonl": c.transcript}.write(t, ws.Root)
			}
			if c.noted != "" {
				fire(t, claudeEvent(ws, "UserPromptSubmit", "prompt_id", "p1", "prompt", c.noted))
			}
			for range 2 {
				fire(t, claudeEvent(ws, "Stop", "prompt_id", "p1", "last_assistant_message", "Because."))
			}
			wantTurns(t, ws, c.want+"|Because.|[]|[]")
		})
	}
}

func TestBadPayloadsStayInTheBufferFolder(t *testing.T) {
	t.Parallel()
	ws := capturing(t)
	fire(t, claudeEvent(ws, "Stop")) // the first hook shelters the pages
	before := snapshot(t, ws)
	for _, payload := range []string{"", "{", "null", "[]", `{"session_id":7}`, claudeEvent(ws, "Stop", "transcript_path", ws.Root)} {
		fire(t, payload)
	}
	for _, id := range []string{"../../../x", "/tmp/x", "..", "a\x00b", "CON", strings.Repeat("i", 300), `..\x`} {
		fire(t, claudeEvent(ws, "Stop", "session_id", id, "last_assistant_message", "Hello."))
	}
	fire(t, claudeEvent(ws, "Stop", "last_assistant_message", "Still here."))
	wantTurns(t, ws, "|Still here.|[]|[]")

	after := snapshot(t, ws)
	isBuffer := func(name, _ string) bool {
		rest, inside := strings.CutPrefix(name, ".git/contexo/ctx/pending/")
		return inside && rest != "" && !strings.Contains(rest, "/")
	}
	maps.DeleteFunc(before, isBuffer)
	maps.DeleteFunc(after, isBuffer)
	wantSame(t, after, before)
}

func TestNothingIsWrittenOutsideAProjectOrWhenDisabled(t *testing.T) {
	outside, inside := repository(t, files{}), capturing(t)
	for _, ws := range []*host.Host{outside, inside} {
		before := snapshot(t, ws)
		fire(t, claudeEvent(ws, "Stop", "last_assistant_message", "Hello."))
		wantSame(t, snapshot(t, ws), before)
		t.Setenv("CONTEXO_CAPTURE_DISABLE", "1")
	}
}
