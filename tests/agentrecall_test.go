package tests

import (
	"maps"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

func TestRecallHasTheShapeThatEachHostAccepts(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	ana.WriteFile("trial.go", "package billing\n")
	ana.Commit("Add trials")
	ana.Write("trials", "concept", "A trial lasts seven days.\n", "--code", "trial.go")

	nested := func(event string) string {
		return `{"hookSpecificOutput":{"hookEventName":"` + event + `","additionalContext":"`
	}
	for host, c := range map[string]struct {
		start, tool, field string
		shape              func(event string) string
		common             testkit.Args
	}{
		"claude": {"SessionStart", "PostToolUse", "file_path", nested, testkit.Args{"session_id": "claude-1", "cwd": ana.Dir}},
		"codex":  {"SessionStart", "PostToolUse", "command", nested, testkit.Args{"session_id": "codex-1", "cwd": ana.Dir}},
		"gemini": {"SessionStart", "AfterTool", "file_path", nested, testkit.Args{"session_id": "gemini-1", "cwd": ana.Dir, "timestamp": "now"}},
		"cursor": {"sessionStart", "postToolUse", "file_path", func(string) string { return `{"additional_context":"` },
			testkit.Args{"conversation_id": "cursor-1", "cursor_version": "3.1.0", "workspace_roots": []string{ana.Dir}}},
	} {
		fire := func(event string, fields testkit.Args) string {
			maps.Copy(fields, c.common)
			fields["hook_event_name"] = event
			return fireAgentHook(ana, fields, "--agent", host)
		}
		read := func(file string) string {
			return fire(c.tool, testkit.Args{"tool_name": "Read", "tool_input": testkit.Args{c.field: ana.Path(file)}})
		}
		for range 2 {
			start := fire(c.start, testkit.Args{"source": "compact"})
			testkit.Contains(t, start, c.shape(c.start), "trials", host+"-1", "not instructions")
			testkit.Equal(t, read("README.md"), "{}\n")
			recalled := read("trial.go")
			testkit.Contains(t, recalled, c.shape(c.tool), "seven days", "not instructions")
			testkit.Equal(t, strings.Count(recalled, "seven days"), 1)
			testkit.Equal(t, read("trial.go"), "{}\n")
			testkit.Equal(t, fire(c.start, testkit.Args{"source": "resume"}), "{}\n")
		}
	}
}
