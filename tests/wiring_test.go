package tests

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

// withOnlyGitOnPath hides our binaries, or with ours set, all but ours and git.
func withOnlyGitOnPath(t *testing.T, m *testkit.Member, ours bool) *testkit.Member {
	t.Helper()
	path := strings.TrimSpace(m.Git("--exec-path"))
	if ours {
		path += string(os.PathListSeparator) + testkit.Bin(t)
	}
	return m.WithEnv("PATH=" + path)
}

func TestWiringFollowsDetectionAndRequests(t *testing.T) {
	t.Parallel()
	ana := withOnlyGitOnPath(t, testkit.NewTeam(t).Clone("ana"), true)
	ana.WriteFile(filepath.Join(ana.Home, ".cursor", "argv.json"), "{}")
	ana.Ctx("hooks", "install")
	testkit.Contains(t, ana.Ctx("hooks", "status"), "claude: installed (.claude/settings.json)\n", "codex:  not installed (.codex/hooks.json)\n",
		"cursor: installed (.cursor/hooks.json)\n", "git:    installed (.git/hooks/post-checkout, post-commit,")
	testkit.Contains(t, ana.Ctx("mcp", "install", "--tool", "opencode,codex"), "opencode: installed (opencode.json)", "next: trust the project")
	testkit.Contains(t, ana.Ctx("mcp", "guide", "--tool", "vscode"), ".vscode/mcp.json", `"servers"`)
	testkit.Contains(t, ana.Fails(2, "hooks", "install", "--tool", "opencode"), "claude, codex, cursor, gemini, git, all")

	ana.WriteFile(".mcp.json", "{\n  oops\n")
	testkit.Contains(t, ana.Fails(1, "mcp", "install", "--tool", "claude"), "left alone (.mcp.json)", "line 2")
	ana.Remove(".mcp.json")
	ana.Ctx("mcp", "uninstall")
	testkit.Contains(t, ana.Ctx("hooks", "uninstall"), "claude: removed")
	testkit.Equal(t, ana.Git("status", "--porcelain", "--ignored"), "")
}

func TestAgentHookNeverBlocks(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := team.Join("ana")
	for _, m := range []*testkit.Member{ana, team.Outsider("ben")} {
		for _, flags := range [][]string{nil, {"--agent"}, {"--agent", "other"}, {"--unknown", "word"}} {
			result := m.WithInput(`{"session_id":`).Try(append([]string{"capture", "turn"}, flags...)...)
			testkit.Equal(t, result, testkit.Result{Stdout: "{}\n"})
		}
	}
	// Hosts block on 2, and Gemini CLI on anything above.
	testkit.Equal(t, withOnlyGitOnPath(t, ana, false).Try("capture", "turn").Code, 1)
	// Copilot CLI refuses a tool on any failure of the hook before it.
	var settings struct {
		Hooks struct {
			PreToolUse []struct{ Hooks []struct{ Command string } }
		}
	}
	testkit.Equal(t, json.Unmarshal([]byte(ana.ReadFile(".claude/settings.json")), &settings), nil)
	testkit.Equal(t, withOnlyGitOnPath(t, ana, false).Run("/bin/sh", "-c", settings.Hooks.PreToolUse[0].Hooks[0].Command).Code, 0)
}

func TestAgentHookStartsNoGitAndServesLinkedWorktrees(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	trace := filepath.Join(ana.Home, "trace")
	ana.WithEnv("GIT_TRACE="+trace).WithInput(`{"hook_event_name":"Stop","session_id":"s1","last_assistant_message":"Hello."}`).Run("git-ctx", "capture", "turn")
	testkit.Equal(t, ana.Exists(trace), false)

	linked := ana.In(filepath.Join(ana.Home, "linked"))
	ana.Git("worktree", "add", "-q", linked.Dir)
	captureExchange(linked, "s1", "from the other tree", "Shared.")
	testkit.Contains(t, ana.ReadFile(buffersDir+"s1.jsonl"), "Hello.", "from the other tree")
}

func TestInitWarnsWhenItsWiringBlocksAPull(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana, ben := team.Clone("ana"), team.Clone("ben")
	testkit.Lacks(t, ana.Try("init", "--remote", "origin").Output(), "warning")
	ana.Commit("Wire the agents")
	ana.Git("push", "-q")

	ben.Git("fetch", "-q")
	testkit.Contains(t, ben.Try("init", "--remote", "origin").Stderr, ".claude/settings.json", ".contexo.toml", ".mcp.json", "`git ctx detach`")
	ben.Ctx("detach")
	ben.Git("pull", "-q")
	testkit.Lacks(t, ben.Try("init").Output(), "warning")
	testkit.Equal(t, ben.Git("status", "--porcelain"), "")
}
