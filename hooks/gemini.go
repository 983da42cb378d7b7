package hooks

import (
	"strings"

	"gitctx/plumbing/host/session"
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
				{name: "AfterTool", matcher: "read_file|write_file|replace|ctx_push"},
				{name: "AfterAgent"},
			},
		},
		mcp: serverFile{
			jsonFile: settings,
			key:      "mcpServers",
			// Gemini withholds what looks like a secret from a server that does not ask for it.
			server: `{"command":"mcp-ctx","args":[],"env":` + passedOn(git.SensitiveVariables()) + `}`,
		},
		read:     readGemini,
		answer:   answerNested,
		approval: "start Gemini CLI at the top of the repository, and trust the folder",
	}
}

func readGemini(p payload) event {
	switch p.Event {
	case "SessionStart":
		return event{moment: sessionStarted}
	case "AfterTool":
		return event{toolUsed, session.Exchange{Tools: []string{p.Tool}, Files: p.toolFile()}}
	case "AfterAgent":
		reply := strings.TrimSuffix(p.PromptResponse, "[no response text]")
		// Gemini has no id for a turn, but every hook of one event gets the same time.
		return event{turnEnded, session.Exchange{Key: p.Timestamp, Prompt: p.Prompt, Replies: []string{reply}}}
	}
	return event{}
}
