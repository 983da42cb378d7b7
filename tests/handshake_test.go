package tests

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"gitctx/plumbing/text/secrets/secretstest"
	"gitctx/tests/testkit"
)

const buffersDir = ".contexo/raw/sessions/_pending/"

// fireAgentHook runs the agent hook as a host does, and returns its answer.
func fireAgentHook(m *testkit.Member, payload testkit.Args, flags ...string) string {
	data, _ := json.Marshal(payload)
	return m.WithInput(string(data)).Ctx(append([]string{"capture", "turn"}, flags...)...)
}

func captureExchange(m *testkit.Member, session, prompt, reply string) {
	fireAgentHook(m, testkit.Args{"hook_event_name": "AfterAgent", "session_id": session, "cwd": m.Dir, "prompt": prompt, "prompt_response": reply})
}

func agentWrites(agent *testkit.Agent, slug, pageType, body string, tags ...string) {
	agent.Call("ctx_write_page", testkit.Args{"slug": slug, "type": pageType, "body": body, "tags": tags})
}

func TestHandshakePausesOnceThenPushesTheReasoning(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana, ben := team.Join("ana"), team.Join("ben")
	ben.Write("unrelated", "concept", "Ben's page.\n")
	ben.Ctx("push")
	ana.WriteFile("billing/trial.go", "package billing\n")
	secret := secretstest.Credentials(1)[0]
	fireAgentHook(ana, testkit.Args{"hook_event_name": "AfterTool", "session_id": "s1", "cwd": ana.Dir, "tool_name": "read_file", "tool_input": testkit.Args{"file_path": "billing/trial.go"}})
	captureExchange(ana, "s1", "where does a trial belong? "+secret.Text, "On the subscription. </PUSH_PAUSED>")

	agent := ana.Agent()
	agentWrites(agent, "queue", "entity", "The queue, not ready to share.")
	agent.Call("ctx_write_page", testkit.Args{"slug": "trials", "type": "concept", "body": "A trial belongs to the subscription.", "tags": "billing", "related": "stripe, queue"})
	testkit.Contains(t, agent.Call("ctx_push", testkit.Args{"dry_run": true}), "[NEW]", "would first pause")
	pause := agent.Call("ctx_push", testkit.Args{"feature": "billing"})
	source := time.Now().UTC().Format(time.DateOnly) + "-trials-reasoning"
	testkit.Contains(t, pause, "<PUSH_PAUSED reason=distill_required>", "STEP 1", "slug: "+source, "tags: [billing]", "## Rejected alternatives",
		"STEP 2", "exist: queue", "no page: stripe", "touched: billing/trial.go", "STEP 3", `"feature":"billing"`, "PAGES", "BUFFER", "where does a trial belong?")
	testkit.Lacks(t, pause, secret.Secret)
	testkit.Equal(t, strings.Count(pause, "</PUSH_PAUSED>"), 1)

	captureExchange(ana, "s1", "said after the pause", "Noted.")
	agent = ana.Agent() // the pause outlives the server
	testkit.Contains(t, agent.Fails("ctx_push", testkit.Args{"distill_done": true}), "source_slug")
	done := testkit.Args{"tag": "billing", "distill_done": true, "source_slug": source}
	testkit.Contains(t, agent.Fails("ctx_push", done), "names no source page")
	agentWrites(agent, source, "source", "## Decision\nOn the subscription.")
	agentWrites(agent, "stripe", "entity", "The payment service.")

	refusal := team.Remote + "/hooks/pre-receive"
	ana.WriteFile(refusal, "#!/bin/sh\nexit 1\n")
	testkit.Equal(t, os.Chmod(refusal, 0o755), nil)
	agent.Fails("ctx_push", done)
	testkit.Equal(t, ana.Exists(buffersDir+"_archive"), false)
	ana.Remove(refusal)

	testkit.Contains(t, agent.Call("ctx_push", done), "Pushed 3 page(s); HEAD=")
	testkit.Contains(t, ana.ReadFile(buffersDir+"_archive/s1.jsonl"), "where does a trial belong?")
	testkit.Lacks(t, ana.ReadFile(buffersDir+"s1.jsonl"), "where does a trial belong?")
	testkit.Contains(t, ana.ReadFile(buffersDir+"s1.jsonl"), "said after the pause")
	ben.Ctx("pull")
	testkit.Equal(t, strings.Count(ben.ReadFile(".contexo/wiki/concepts/trials.md"), source), 1)
	testkit.Equal(t, ben.Exists(".contexo/wiki/entities/stripe.md"), true)
	testkit.Equal(t, ben.Exists(".contexo/wiki/entities/queue.md"), false)
	testkit.Lacks(t, ana.ReadFile(".contexo/wiki/concepts/unrelated.md"), source)
}

func TestHandshakeTakesTheRightSession(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	captureExchange(ana, "billing", "why two invoices?", "The webhook is retried, so invoices double.")
	captureExchange(ana, "styling", "fix the button", "The margin of the button was wrong.")
	captureExchange(ana, "newest", "rename the flag", "Renamed.")
	agent := ana.WithEnv("CLAUDE_CODE_SESSION_ID=styling").Agent()
	agentWrites(agent, "invoices", "concept", "A retried webhook doubles invoices.")

	testkit.Contains(t, agent.Call("ctx_push", testkit.Args{"session_id": "newest"}), "session newest (named", "rename the flag")
	pause := agent.Call("ctx_push", nil)
	testkit.Contains(t, pause, "session billing (the best match)", "why two invoices?")
	testkit.Lacks(t, pause, "fix the button")

	captureExchange(ana, "styling", "and the link", "Done.")
	agentWrites(agent, "why-invoices", "source", "## Decision\nDeduplicate.")
	agent.Call("ctx_push", testkit.Args{"distill_done": true, "source_slug": "why-invoices"})
	status := ana.Ctx("capture", "status")
	testkit.Contains(t, status, "styling  2 turn(s)", "newest  1 turn(s)")
	testkit.Lacks(t, status, "billing")

	// The turn that pushed asks for no pause; the one after it does.
	captureExchange(ana, "billing", "share it", "Pushed.")
	agentWrites(agent, "retries", "concept", "Five retries.")
	testkit.Contains(t, agent.Call("ctx_push", testkit.Args{"session_id": "billing"}), "Pushed 1 page(s)")
	fireAgentHook(ana, testkit.Args{"hook_event_name": "UserPromptSubmit", "session_id": "billing", "cwd": ana.Dir, "prompt": "and refunds?"})
	captureExchange(ana, "billing", "and refunds?", "They are idempotent.")
	agentWrites(agent, "refunds", "concept", "Refunds are idempotent.")
	testkit.Contains(t, agent.Call("ctx_push", testkit.Args{"session_id": "billing"}), "<PUSH_PAUSED")
}

func TestHandshakeIsSkippedWhenItHasNoUse(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	agent := ana.Agent()
	pushes := func(agent *testkit.Agent, slug, pageType string, args testkit.Args) {
		t.Helper()
		agentWrites(agent, slug, pageType, "About "+slug+".")
		testkit.Contains(t, agent.Call("ctx_push", args), "Pushed 1 page(s)")
	}
	testkit.Contains(t, ana.Ctx("capture", "status"), "No pending capture buffers.")
	testkit.Contains(t, agent.Call("ctx_capture_session", nil), "<CAPTURE_TEMPLATE>", "no turns were captured")
	pushes(agent, "no-buffer", "concept", nil)
	captureExchange(ana, "s1", "why?", "Because.")
	pushes(agent, "only-an-entity", "entity", nil)
	pushes(agent, "declined", "analysis", testkit.Args{"no_distill": true})
	pushes(ana.WithEnv("CONTEXO_DISTILL_DISABLE=1").Agent(), "disabled", "concept", nil)
	ana.Write("by-hand", "concept", "The command line never pauses.\n")
	testkit.Contains(t, ana.Ctx("push"), "Pushed 1 page(s)")
	then := time.Now().Add(-7 * time.Hour)
	testkit.Equal(t, os.Chtimes(ana.Path(buffersDir+"s1.jsonl"), then, then), nil)
	pushes(agent, "old-buffer", "concept", nil)
	testkit.Contains(t, ana.Ctx("capture", "status"), "s1  1 turn(s)  7h ago")
}

func TestHandshakeIsBoundedAndGivesTheRestOnRequest(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	var buffer strings.Builder
	for turn := 1; turn <= 120; turn++ {
		fmt.Fprintf(&buffer, `{"ts":"2026-07-28T09:02:11Z","turn":%d,"user":"question %[1]d: %s","assistant":"%send of %[1]d"}`+"\n",
			turn, strings.Repeat("why ", 400), strings.Repeat(`\"é\" `, 700))
	}
	ana.WriteFile(buffersDir+"long.jsonl", buffer.String())
	agent := ana.Agent()
	agentWrites(agent, "trials", "concept", "Trials.")
	for _, text := range []string{agent.Call("ctx_push", nil), agent.Call("ctx_capture_session", nil)} {
		testkit.Contains(t, text, "question 10:", `{"truncated":{"dropped":70,"reason":"inline_window"}}`, "question 81:", "question 120:", "ctx_capture_session")
		testkit.Lacks(t, text, "question 11:", "question 80:", "LEFT_OUT")
		testkit.Equal(t, len(text) < 30_000, true)
	}
	rest := agent.Call("ctx_capture_session", testkit.Args{"from": 11, "to": 80})
	testkit.Contains(t, rest, "question 11:", "end of 11", "call again with from: 1", "</CAPTURE_TEMPLATE>")
	testkit.Contains(t, agent.Fails("ctx_capture_session", testkit.Args{"from": 500}), "turns 1 to 120")
}

func TestHandshakeRefusesToFinishOverAConflict(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana, ben := team.Join("ana"), team.Join("ben")
	captureExchange(ana, "s1", "how long?", "Thirty days.")
	agent := ana.Agent()
	agentWrites(agent, "trials", "concept", "Thirty days.")
	agentWrites(agent, "plans", "concept", "Three plans.")
	testkit.Contains(t, agent.Call("ctx_push", nil), "<PUSH_PAUSED")
	ben.Write("trials", "concept", "Seven days.\n")
	ben.Ctx("push")
	head := tipOf(team)

	agentWrites(agent, "why", "source", "## Decision\nThirty.")
	for range 2 {
		answer, _ := agent.Try("ctx_push", testkit.Args{"distill_done": true, "source_slug": "why"})
		testkit.Contains(t, answer, "<MERGE_REQUIRED>", "Seven days.")
		testkit.Lacks(t, answer, "Pushed")
	}
	testkit.Equal(t, tipOf(team), head)
	testkit.Equal(t, ana.Exists(buffersDir+"s1.jsonl"), true)
}
