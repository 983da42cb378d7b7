package hooks

import (
	"cmp"
	"encoding/json"
	"strings"

	"gitctx/plumbing/ops/recall"
	"gitctx/plumbing/sys/git"
)

func gemini() agent {
	settings := jsonFile{file: ".gemini/settings.json"}
	return agent{
		name:     "gemini",
		title:    "Gemini CLI",
		folder:   ".gemini",
		programs: []string{"gemini"},
		hooks: &hookFile{
			jsonFile: settings,
			// Gemini counts its timeout in milliseconds. Where git-ctx is not installed, git's
			// autocorrection would run `git fetch`, whose exit code Gemini takes for a refusal.
			handler: `{"name":"ctx","type":"command","command":"git ctx capture turn --agent gemini","timeout":10000,` +
				`"env":{"GIT_CONFIG_PARAMETERS":"'help.autocorrect=0'"}}`,
			events: []hookEvent{
				{name: "SessionStart"},
				{name: "BeforeAgent"},
				{name: "BeforeTool", matcher: "invoke_agent"},
				{name: "AfterTool", matcher: "read_file|write_file|replace|ctx_push|run_shell_command|invoke_agent|ctx_read|ctx_write_page|ctx_edit_page"},
				{name: "AfterAgent"},
				{name: "PreCompress", matcher: "manual"},
				{name: "SessionEnd"},
			},
		},
		mcp: serverFile{
			jsonFile: settings,
			key:      "mcpServers",
			// Gemini withholds what looks like a secret from a server that does not ask for it.
			server: `{"command":"mcp-ctx","args":[],"env":` + passedOn(git.SensitiveVariables()) + `}`,
		},
		read:     readGemini,
		answer:   answerGemini,
		approval: "start Gemini CLI at the top of the repository, and trust the folder",
	}
}

func readGemini(p payload) (e event) {
	// Gemini has no id for a turn, but every hook of one event gets the same time.
	typed, _, _ := strings.Cut(p.Prompt, "--- Content from referenced files ---")
	switch p.Event {
	case "SessionStart":
		// A resumed session has lost what hooks gave it.
		return event{moment: sessionStarted, emptied: p.Source == "resume" || p.Source == "clear"}
	case "PreCompress":
		// With "auto" it only says that the size is being checked.
		return event{emptied: p.Trigger == "manual"}
	case "BeforeAgent":
		return event{moment: promptSubmitted, Key: p.Timestamp, Prompt: typed}
	case "BeforeTool":
		return event{moment: toolPending, deaf: true, hidesSubagents: true}
	case "AfterTool":
		e = event{moment: toolUsed, outcome: recall.Succeeded, hidesSubagents: true}
		if p.delegates() {
			e.moment, e.Key, e.Prompt, e.Replies = subagentEnded, p.Timestamp, p.task(), []string{geminiConclusion(string(p.ToolResponse))}
		} else if _, code, told := strings.Cut(string(p.ToolResponse), "\nExit Code: "); told && !strings.HasPrefix(code, "0") {
			e.outcome = recall.Failed
		}
	case "AfterAgent":
		reply := strings.TrimSuffix(p.PromptResponse, "[no response text]")
		return event{moment: turnEnded, Key: p.Timestamp, KeyIsTime: true, Prolonged: p.Prolonged, Prompt: typed, Replies: []string{reply}}
	case "SessionEnd":
		e.moment = turnBroken
	}
	return e
}

// geminiConclusion takes a subagent's own words out of Gemini's report of its end.
func geminiConclusion(report string) string {
	_, result, found := strings.Cut(report, "\nResult:\n")
	if !found {
		return report
	}
	var general struct{ Response string } // the form in which its built-in agents answer
	_ = json.Unmarshal([]byte(result), &general)
	return cmp.Or(general.Response, result)
}

// answerGemini briefs a subagent through its task, as no hook speaks to one.
func answerGemini(p payload, context string) answer {
	a := answerNested(p, context)
	if a.Nested != nil && p.Event == "BeforeTool" {
		if a.Nested.Context = ""; json.Unmarshal(p.ToolInput.sent, &a.Nested.ToolInput) != nil {
			return answer{}
		}
		a.Nested.ToolInput["prompt"], _ = json.Marshal(p.task() + "\n\n" + context)
	}
	return a
}
