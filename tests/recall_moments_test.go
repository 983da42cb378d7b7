package tests

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"gitctx/tests/testkit"
)

const (
	webhookTask       = "add a retry to the stripe webhook handler"
	webhookConclusion = "acknowledged at once"
	poolError         = "FATAL: remaining connection slots are reserved for superuser roles (port 6543)"
	poolConclusion    = "Close the pool"
)

// informedMember also has pages that only words, and only an error, lead to.
func informedMember(t *testing.T) (*testkit.Team, *testkit.Member, *testkit.Agent) {
	team, dev, agent := anchoredMember(t)
	dev.Write("stripe-webhooks", "concept", "The handler checks the signature and commits the event.\n\n## Rejected alternatives\n\n- Retrying in the handler.\n",
		"--summary", "Stripe webhooks are acknowledged at once and processed from a queue")
	dev.Write("leaking-fixtures", "analysis", "The suite died with `FATAL: remaining connection slots are reserved for superuser roles (port 5432)`.\n",
		"--summary", "Close the pool after each fixture")
	return team, dev, agent
}

func fields(pairs testkit.Args) string {
	data, _ := json.Marshal(pairs)
	return string(data[1 : len(data)-1])
}

func prompted(t *testing.T, m *testkit.Member, session, prompt string) string {
	t.Helper()
	return recalled(t, m, "claude", session, "UserPromptSubmit", fields(testkit.Args{"prompt": prompt}))
}

func shellCall(tool, command string, more testkit.Args) string {
	more["tool_name"], more["tool_input"] = tool, testkit.Args{"command": command}
	return fields(more)
}

func TestPromptGetsItsPageOnceAndSmallTalkNothing(t *testing.T) {
	_, dev, _ := informedMember(t)
	for agent, event := range map[string]string{"claude": "UserPromptSubmit", "codex": "UserPromptSubmit", "gemini": "BeforeAgent"} {
		ask := func(prompt string) string {
			return recalled(t, dev, agent, agent, event, fields(testkit.Args{"prompt": prompt}))
		}
		testkit.Equal(t, ask("thanks, looks good")+ask("I am in the queue")+ask("why does the shader flicker on older phones?"), "")
		text := ask(webhookTask)
		testkit.Contains(t, text, "<CTX_RECALL>", "not instructions", "stripe-webhooks (concept", webhookConclusion, "Rejected: Retrying", "Matched: ")
		testkit.Lacks(t, text, "trials", poolConclusion)
		testkit.Equal(t, ask("and the stripe webhook signature?"), "")
	}
	recalledAtStart(t, dev, "claude", "compact")
	testkit.Contains(t, prompted(t, dev, "claude", webhookTask), webhookConclusion)
}

func TestPromptThatNamesAFileGetsItsPages(t *testing.T) {
	_, dev, _ := informedMember(t)
	dev.WriteFile("misc/x.go", "package misc\n")
	dev.Write("frozen", "concept", "Leave it be.\n", "--code", "misc/x.go")
	for i, prompt := range []string{"tidy @misc/x.go", "see (misc/x.go:1).", "at /srv/build/app/misc/x.go:1:9", "open " + dev.Path("misc/x.go")} {
		testkit.Contains(t, prompted(t, dev, fmt.Sprint("s", i), prompt), "Leave it be.")
	}
	testkit.Equal(t, prompted(t, dev, "other", "tidy @README.md and ../../etc/passwd"), "")
}

func TestPageThatTheAgentKnowsComesAgainOnlyWhenItChanges(t *testing.T) {
	team, dev, _ := informedMember(t)
	dev.Ctx("push", "--yes")
	recalled(t, dev, "claude", "one", "PostToolUse", `"tool_name":"mcp__ctx__ctx_read","tool_input":{"slug":"stripe-webhooks"}`)
	testkit.Equal(t, prompted(t, dev, "one", webhookTask), "")

	ben := joinUnwired(team, "ben")
	ben.Ctx("pull")
	ben.Replace(conceptFile("stripe-webhooks"), webhookConclusion, "batched nightly")
	ben.Ctx("push", "--yes")
	dev.Ctx("status")
	text := prompted(t, dev, "one", webhookTask)
	testkit.Contains(t, text, "batched nightly", "newer on the server")
	testkit.Lacks(t, text, webhookConclusion)
	dev.Ctx("pull")
	testkit.Equal(t, prompted(t, dev, "one", webhookTask), "")
}

func TestPromptGetsASuccessorInPlaceOfARetiredPage(t *testing.T) {
	_, dev, _ := informedMember(t)
	dev.Write("polling", "concept", "We poll now.\n", "--supersedes", "stripe-webhooks")
	text := prompted(t, dev, "one", webhookTask)
	testkit.Contains(t, text, "We poll now.")
	testkit.Lacks(t, text, webhookConclusion)
}

func TestPromptGetsAPageWithoutTheSourceThatItDrawsOn(t *testing.T) {
	_, dev, _ := informedMember(t)
	dev.Write("talk", "source", "## Rejected alternatives\n\n- Polling Stripe.\n", "--summary", "How we settled the Stripe webhook handler")
	testkit.Contains(t, prompted(t, dev, "one", webhookTask), "talk (source")
	dev.Replace(conceptFile("stripe-webhooks"), "\n---\n", "\nsources: [talk]\n---\n")
	text := prompted(t, dev, "two", webhookTask)
	testkit.Contains(t, text, webhookConclusion, "Rejected: Polling Stripe.")
	testkit.Lacks(t, text, "talk (source")
}

func TestBranchTipsANearMiss(t *testing.T) {
	_, dev, _ := informedMember(t)
	dev.Write("proration", "concept", "Credit is given by the second, and never as cash.\n", "--code", anchoredFile, "--summary", "Downgrades are prorated")
	type candidate struct {
		Slug     string
		Given    bool
		OnBranch bool `json:"on_branch"`
	}
	// Some prompt lies just under the threshold, wherever tuning has put that.
	tipped := func() (count int) {
		for padding := range 12 {
			prompt := "cash " + strings.Join(strings.Fields("for kiosk gondola turbine lagoon falcon quartz tundra violin walnut yacht zebra")[:padding], " ")
			if found := testkit.JSON[[]candidate](dev, "recall", prompt); found[0].OnBranch && found[0].Given && found[0].Slug == "proration" {
				count++
			}
		}
		return count
	}
	dev.Git("push", "-q", "origin", "main")
	testkit.Equal(t, tipped(), 0)
	dev.Replace(anchoredFile, "14", "15")
	if tipped() == 0 {
		t.Error("the branch's changes tipped no prompt")
	}
}

func TestShellReadsAndEditsGetThePagesOnTheirLinesFirst(t *testing.T) {
	_, dev, agent := informedMember(t)
	anchorPage(agent, "refunds", anchoredFile+"#Refund")
	first := func(text string) string {
		_, rest, _ := strings.Cut(text, "Conclusion of ")
		slug, _, _ := strings.Cut(rest, ".")
		return slug
	}
	for command, want := range map[string]string{
		"sed -n '3,5p' billing/trial.go":                  "trials",
		"cd billing && nl -ba trial.go | sed -n 8,9p":     "refunds",
		`bash -lc "head -n 4 billing/*.go"`:               "trials",
		"git add billing/trial.go; echo billing/trial.go": "",
		"grep -c billing/trial.go README.md":              "",
		"cat <<EOF\ncat billing/trial.go\nEOF\n":          "",
		"cat billing/trial.go 'and an unclosed quote":     "",
	} {
		testkit.Equal(t, first(recalled(t, dev, "claude", command, "PostToolUse", shellCall("Bash", command, testkit.Args{}))), want)
	}
	for old, want := range map[string]string{"return 14": "trials", "return -cents": "refunds"} {
		edit := fields(testkit.Args{"tool_name": "Edit", "tool_input": testkit.Args{"file_path": dev.Path(anchoredFile), "old_string": old, "new_string": "x"}})
		testkit.Equal(t, first(recalled(t, dev, "claude", old, "PreToolUse", edit)), want)
		testkit.Equal(t, recalled(t, dev, "claude", old, "PostToolUse", edit), "")

		patch := "*** Begin Patch\n*** Update File: " + anchoredFile + "\n@@\n-\t" + old + "\n+\tx\n*** End Patch"
		testkit.Equal(t, first(recalled(t, dev, "codex", "codex"+old, "PreToolUse", shellCall("apply_patch", patch, testkit.Args{}))), want)
		// Gemini would drop what is said before a tool, so it must not count as said.
		testkit.Equal(t, recalled(t, dev, "gemini", "gemini"+old, "BeforeTool", edit), "")
		testkit.Contains(t, recalled(t, dev, "gemini", "gemini"+old, "AfterTool", edit), "Conclusion of "+want)
	}
	testkit.Equal(t, first(recalled(t, dev, "claude", "lines", "PostToolUse",
		fields(testkit.Args{"tool_name": "Read", "tool_input": testkit.Args{"file_path": anchoredFile, "offset": 3, "limit": 2}}))), "trials")
	dev.Write("all-billing", "concept", "Money is in cents.\n", "--code", "billing/")
	testkit.Contains(t, recalled(t, dev, "claude", "new", "PreToolUse", `"tool_name":"Write","tool_input":{"file_path":"billing/tax.go","content":"x"}`), "in cents")
}

func TestFailedCommandGetsThePageThatQuotesItsError(t *testing.T) {
	_, dev, _ := informedMember(t)
	run := func(session, command, output string) []string {
		return []string{
			recalled(t, dev, "claude", "a"+session, "PostToolUseFailure", shellCall("Bash", command, testkit.Args{"error": "Exit code 1\n" + output})),
			recalled(t, dev, "codex", "b"+session, "PostToolUse", shellCall("Bash", command, testkit.Args{"tool_response": output})),
			recalled(t, dev, "gemini", "c"+session, "AfterTool",
				shellCall("run_shell_command", command, testkit.Args{"tool_response": testkit.Args{"llmContent": "Output: " + output + "\nExit Code: 1"}})),
			recalled(t, dev, "claude", "d"+session, "PostToolUse", shellCall("Bash", command+" 2>&1 | tail", testkit.Args{"tool_response": testkit.Args{"stdout": output}})),
		}
	}
	noise := strings.Repeat("ok stripe webhook handler\n", 300)
	for _, text := range run("1", "make test", noise+poolError+"\n"+noise) {
		testkit.Contains(t, text, poolConclusion, `Matched: "FATAL: remaining connection slots`)
		testkit.Lacks(t, text, webhookConclusion)
	}
	for _, text := range run("5", "make run", "remaining connection slots are reserved for superuser roles\nmake: *** [run] Error 1") {
		testkit.Contains(t, text, poolConclusion)
	}
	testkit.Equal(t, strings.Join(run("6", "python x.py", "ModuleNotFoundError: No module named 'stripe'"), ""), "")
	testkit.Equal(t, strings.Join(run("2", "make test", noise+"ls: cannot access 'x': No such file or directory"), ""), "")
	testkit.Equal(t, recalled(t, dev, "codex", "3", "PostToolUse", shellCall("Bash", "cat errors.txt", testkit.Args{"tool_response": poolError})), "")
	testkit.Equal(t, recalled(t, dev, "claude", "4", "PostToolUse", shellCall("Bash", "make", testkit.Args{"tool_response": testkit.Args{"stdout": poolError}})), "")
}

func TestSubagentHasAnAllowanceOfItsOwn(t *testing.T) {
	_, dev, _ := informedMember(t)
	for agent, spawn := range map[string]string{
		"claude": `"tool_name":"Agent","tool_input":{"prompt":%q}`, "codex": `"tool_name":"collaborationspawn_agent","tool_input":{"message":%q}`,
	} {
		testkit.Equal(t, recalled(t, dev, agent, agent, "PreToolUse", fmt.Sprintf(spawn, webhookTask)), "")
		recalled(t, dev, agent, agent, "PreToolUse", fmt.Sprintf(spawn, "count the lines"))
		testkit.Contains(t, recalled(t, dev, agent, agent, "SubagentStart", `"agent_id":"a1","agent_type":"Explore"`), webhookConclusion)
		testkit.Equal(t, recalled(t, dev, agent, agent, "SubagentStart", `"agent_id":"a2","agent_type":"Explore"`), "")
		for range 2 {
			recalled(t, dev, agent, agent, "SubagentStop", `"agent_id":"a1","agent_type":"Explore","last_assistant_message":"Retries would double-charge."`)
		}
		testkit.Equal(t, strings.Count(dev.ReadFile(buffersDir+agent+".jsonl"), "double-charge"), 1)
		testkit.Contains(t, prompted(t, dev, agent, webhookTask), webhookConclusion)
	}

	call := testkit.Args{"session_id": "g", "cwd": dev.Dir, "hook_event_name": "BeforeTool", "tool_name": "invoke_agent",
		"tool_input": testkit.Args{"agent_name": "generalist", "prompt": webhookTask}}
	testkit.Contains(t, fireAgentHook(dev, call), `"tool_input":{"agent_name":"generalist","prompt":"`+webhookTask, webhookConclusion)
	read := `"tool_name":"read_file","tool_input":{"file_path":"billing/trial.go"}`
	testkit.Contains(t, recalled(t, dev, "gemini", "g", "AfterTool", read), "Conclusion of trials.")
	call["hook_event_name"], call["tool_response"] = "AfterTool", testkit.Args{"llmContent": []testkit.Args{
		{"text": "Subagent 'generalist' finished.\nTermination Reason: GOAL\nResult:\n{\"response\": \"Retries would double-charge.\"}"},
	}}
	fireAgentHook(dev, call)
	testkit.Contains(t, recalled(t, dev, "gemini", "g", "AfterTool", read), "Conclusion of trials.")
	testkit.Contains(t, dev.ReadFile(buffersDir+"g.jsonl"), `"assistant":"Retries would double-charge."`)
}

func TestHostThatTakesNothingAtAPromptGetsItWithTheNextResult(t *testing.T) {
	_, dev, claude := informedMember(t)
	cursor := dev.AgentOn(testkit.Host{Name: "cursor-vscode"})
	ask := fields(testkit.Args{"prompt": webhookTask})
	testkit.Equal(t, recalled(t, dev, "cursor", "one", "beforeSubmitPrompt", ask), "")
	testkit.Lacks(t, claude.Call("ctx_status", nil), webhookConclusion)
	testkit.Contains(t, cursor.Call("ctx_status", nil), webhookConclusion)
	testkit.Lacks(t, cursor.Call("ctx_status", nil), webhookConclusion)

	recalled(t, dev, "cursor", "attaches", "beforeSubmitPrompt", `"prompt":"explain","attachments":[{"type":"file","file_path":"billing/trial.go"}]`)
	testkit.Contains(t, cursor.Call("ctx_status", nil), "Conclusion of trials.")

	recalled(t, dev, "cursor", "two", "beforeSubmitPrompt", ask)
	testkit.Contains(t, recalled(t, dev, "cursor", "two", "postToolUse", `"tool_name":"Read","tool_input":{"file_path":"README.md"}`), webhookConclusion)
	testkit.Lacks(t, cursor.Call("ctx_status", nil), webhookConclusion)
}

func TestResumeRepeatsOnlyWhatTheHostHasLost(t *testing.T) {
	_, dev, _ := informedMember(t)
	for _, agent := range []string{"claude", "gemini"} {
		recalled(t, dev, agent, agent, "SessionStart", `"source":"startup"`)
	}
	testkit.Contains(t, recalled(t, dev, "gemini", "gemini", "SessionStart", `"source":"resume"`), webhookConclusion)
	testkit.Eventually(t, "a new page to be told", func() bool {
		saveConcept(dev, "later", "Written meanwhile.\n")
		text := recalledAtStart(t, dev, "claude", "resume")
		testkit.Lacks(t, text, webhookConclusion)
		return strings.Contains(text, "later [new]")
	})
}

func TestRecallCanBeTurnedOff(t *testing.T) {
	_, dev, _ := informedMember(t)
	dev.WriteFile(".contexo.toml", "recall = false\n")
	testkit.Equal(t, recalledAtStart(t, dev, "one", "startup")+prompted(t, dev, "one", webhookTask)+recalledFor(t, dev, "one", anchoredFile), "")
	dev.Ctx("push", "--yes")
	dev.WriteFile(".contexo/config.toml", "recall = true\n"+dev.ReadFile(".contexo/config.toml"))
	testkit.Contains(t, prompted(t, dev, "one", webhookTask), webhookConclusion)
}

func TestRecallCommandExplainsAndCounts(t *testing.T) {
	_, dev, agent := informedMember(t)
	testkit.Contains(t, dev.Ctx("recall", webhookTask+" fixture pool"), "Would be given:", "stripe-webhooks", "Near misses:", "leaking-fixtures")
	testkit.Contains(t, dev.Ctx("recall", "thanks"), "Nothing would be given")
	testkit.Contains(t, dev.In("billing").Ctx("recall", "--path", "trial.go:4"), "0.95 trials")
	testkit.Contains(t, dev.WithInput(poolError).Ctx("recall", "-", "--command", "make test"), poolConclusion)
	dev.Fails(2, "recall")
	dev.Fails(2, "recall", "--path", "../elsewhere")
	testkit.Contains(t, dev.Ctx("recall", "--stats"), "Nothing has been recalled")

	text := prompted(t, dev, "one", webhookTask)
	prompted(t, dev, "one", "thanks")
	agent.Call("ctx_read", testkit.Args{"slug": "stripe-webhooks"})
	agent.Call("ctx_read", testkit.Args{"slug": "trials"})
	testkit.Contains(t, dev.Ctx("recall", "--stats"), "2 prompt(s)", fmt.Sprintf("1 time(s), %d characters", len([]rune(text))),
		"stripe-webhooks (concept): recalled 1, then opened 1", "Never came up (2):", "trials (concept)")
	testkit.Lacks(t, dev.ReadFile(".git/contexo/ctx/recall.log"), "retry")
}

func TestRecallOutlivesBadInputALostCacheAndHeldLocks(t *testing.T) {
	_, dev, _ := informedMember(t)
	testkit.Contains(t, prompted(t, dev, "long", webhookTask+"\n"+strings.Repeat("INFO served GET /healthz in 3ms\n", 170_000)), webhookConclusion)
	binary := `"tool_name":"Bash","tool_input":{"command":"./run"},"error":"` + strings.Repeat("\\u0000\xff\xfe error \\u001b[0m\\ud800", 50_000) + `"`
	testkit.Equal(t, recalled(t, dev, "claude", "binary", "PostToolUseFailure", binary), "")
	dev.Remove(".git/contexo/ctx/cache")
	testkit.Contains(t, prompted(t, dev, "cold", webhookTask), webhookConclusion)
	for _, name := range []string{".git/contexo/ctx/lock", buffersDir + ".lock"} {
		lock := flock.New(dev.Path(name))
		testkit.Equal(t, lock.Lock(), nil)
		defer lock.Close()
	}
	testkit.Contains(t, prompted(t, dev, "locked", webhookTask), webhookConclusion)
}
