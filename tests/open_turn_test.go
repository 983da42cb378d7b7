package tests

import (
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

func turnsOf(m *testkit.Member, session string) []string {
	return strings.Split(strings.TrimSpace(m.ReadFile(buffersDir+session+".jsonl")), "\n")
}

func TestInterruptedTurnIsRecordedWithWhatWasSaid(t *testing.T) {
	_, dev, _ := anchoredMember(t)
	dev.WriteFile("t.jsonl", `{"type":"user","uuid":"u1","message":{"content":"Try Redis."}}
{"type":"assistant","message":{"content":[{"type":"text","text":"Redis loses writes."}]}}
{"type":"user","message":{"content":"[Request interrupted by user]"}}
`)
	fire := func(event, key, prompt string) {
		recalled(t, dev, "claude", "one", event, fields(testkit.Args{"prompt_id": key, "prompt": prompt, "transcript_path": dev.Path("t.jsonl")}))
	}
	fire("UserPromptSubmit", "1", "Try Redis.")
	fire("UserPromptSubmit", "2", "No, use Postgres.")
	fire("SessionEnd", "2", "")
	fire("SessionEnd", "2", "")
	turns := turnsOf(dev, "one")
	testkit.Equal(t, len(turns), 2)
	testkit.Contains(t, turns[0], `"user":"Try Redis.","assistant":"Redis loses writes."`)
	testkit.Contains(t, turns[1], `"user":"No, use Postgres.","assistant":""`)
}

func TestPushInTheFirstTurnPausesAndTheTurnIsRecordedOnce(t *testing.T) {
	for agent, events := range map[string][2]string{
		"claude": {"UserPromptSubmit", "Stop"}, "codex": {"UserPromptSubmit", "Stop"}, "gemini": {"BeforeAgent", "AfterAgent"},
	} {
		t.Run(agent, func(t *testing.T) {
			_, dev, mcp := anchoredMember(t)
			turn := testkit.Args{"prompt": "Settle trials @plan.md", "last_assistant_message": "Settled.", "prompt_response": "Settled."}
			if agent == "gemini" {
				turn["timestamp"], turn["prompt"] = "1", "Settle trials @plan.md\n--- Content from referenced files ---\nAttached text\n--- End of content ---"
			}
			recalled(t, dev, agent, "one", events[0], fields(turn))
			testkit.Contains(t, mcp.Call("ctx_push", nil), "<PUSH_PAUSED", "Settle trials")
			for _, time := range []string{"2", "3"} {
				if agent == "gemini" {
					turn["timestamp"] = time
				} else {
					turn["prompt_id"], turn["turn_id"] = "", ""
				}
				recalled(t, dev, agent, "one", events[1], fields(turn))
			}
			turns := turnsOf(dev, "one")
			testkit.Equal(t, len(turns), 1)
			testkit.Contains(t, turns[0], `"user":"Settle trials @plan.md","assistant":"Settled."`)
		})
	}
}

func TestCodexKeepsItsEarlierMessages(t *testing.T) {
	_, dev, _ := anchoredMember(t)
	item := func(kind, text string) string {
		return `{"type":"event_msg","payload":{"turn_id":"t1","item":{"type":"` + kind + `","content":[{"text":"` + text + `"}]}}}` + "\n"
	}
	dev.WriteFile("t.jsonl", item("AgentMessage", "Of another turn.")+item("UserMessage", "Why?")+item("AgentMessage", "Not the cache."))
	turn := fields(testkit.Args{"turn_id": "t1", "prompt": "Why?", "last_assistant_message": "The queue.", "transcript_path": dev.Path("t.jsonl")})
	recalled(t, dev, "codex", "one", "UserPromptSubmit", turn)
	recalled(t, dev, "codex", "one", "Stop", turn)
	testkit.Contains(t, turnsOf(dev, "one")[0], `"assistant":"Not the cache.\n\nThe queue."`)
}

func TestGeminiTurnThatAnotherHookProlongsIsOneTurn(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Join("dev")
	for _, p := range []testkit.Args{
		{"hook_event_name": "BeforeAgent", "timestamp": "1", "prompt": "Fix it."},
		{"hook_event_name": "AfterAgent", "timestamp": "2", "prompt": "Fix it.", "prompt_response": "Fixed."},
		{"hook_event_name": "BeforeAgent", "timestamp": "3", "prompt": "Run the linter."},
		{"hook_event_name": "AfterAgent", "timestamp": "4", "prompt": "Run the linter.", "prompt_response": "Fixed. Linted.", "stop_hook_active": true},
		{"hook_event_name": "SessionEnd", "timestamp": "5"},
	} {
		p["session_id"], p["cwd"] = "g", dev.Dir
		fireAgentHook(dev, p)
	}
	buffer := dev.ReadFile(buffersDir + "g.jsonl")
	testkit.Contains(t, buffer, `"user":"Fix it.","assistant":"Fixed. Linted."`)
	testkit.Lacks(t, buffer, `"turn":2`)
}
