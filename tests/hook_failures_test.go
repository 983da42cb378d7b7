package tests

import (
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

func TestHookFailuresAreLoggedForDoctor(t *testing.T) {
	t.Parallel()
	const private = ".git/contexo/ctx/"
	turn := func(t *testing.T, m *testkit.Member) {
		recalled(t, m, "gemini", "one", "AfterAgent", `"prompt":"Why 14 days?","prompt_response":"It is the trial."`)
	}
	for name, c := range map[string]struct {
		fail  func(*testing.T, *testkit.Member)
		cause string
	}{
		"the buffers' folder is a file": {func(t *testing.T, m *testkit.Member) {
			m.Remove(private + "pending")
			m.WriteFile(private+"pending", "")
			turn(t, m)
		}, "not a directory"},
		"a buffer is a folder": {func(t *testing.T, m *testkit.Member) {
			m.WriteFile(private+"pending/one.jsonl/file", "")
			turn(t, m)
		}, "one.jsonl"},
		"the payload is cut short": {func(_ *testing.T, m *testkit.Member) {
			m.WithInput(`{"session_id":"one","hook_event_name":"Sto`).Ctx("capture", "turn")
		}, "agent hook"},
		"the settings do not parse": {func(t *testing.T, m *testkit.Member) {
			settings := m.ReadFile(".contexo/config.toml")
			m.WriteFile(".contexo/config.toml", "remote = [")
			turn(t, m)
			m.WriteFile(".contexo/config.toml", settings)
		}, "config.toml"},
		"a git hook cannot read the ledger": {func(_ *testing.T, m *testkit.Member) {
			const ledger = ".git/contexo/refs/ctx/local/ledger"
			intact := m.ReadFile(ledger)
			m.WriteFile(ledger, strings.Repeat("1", 40)+"\n")
			m.Git("push", "-q", "origin", "main:topic")
			m.WriteFile(ledger, intact)
		}, "pre-push"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dev := testkit.NewTeam(t).Join("dev")
			dev.Write("plan", "concept", planBody)
			dev.Ctx("push")
			testkit.Lacks(t, dev.Ctx("doctor"), "failure(s)")
			c.fail(t, dev)
			log := dev.ReadFile(private + "errors.log")
			testkit.Contains(t, log, c.cause)
			testkit.Lacks(t, log, "14 days")
			testkit.Contains(t, dev.Try("doctor").Stdout, "1 failure(s)", c.cause, "errors.log")
		})
	}
}

func TestTurnIsKeptWhenTheLinkToTheBuffersIsAFile(t *testing.T) {
	dev := soloMember(t)
	link := strings.TrimSuffix(buffersDir, "/")
	dev.Remove(link)
	dev.WriteFile(link, "")
	captureExchange(dev, "one", "Why 14 days?", "It is the trial.")
	testkit.Contains(t, dev.ReadFile(".git/contexo/ctx/pending/one.jsonl"), "Why 14 days?")
}
