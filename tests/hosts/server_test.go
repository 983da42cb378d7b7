//go:build hosts && linux

package hosts

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

func (d *desk) writeRefunds() move {
	return d.ours("ctx_write_page", object{"slug": "refunds", "type": "concept", "body": "Refunds wait a day.", "reasoning_summary": "Refunds wait a day."})
}

// `codex exec` has nobody to ask, so it refuses whatever needs approval.
func TestCodexWritesUnaskedButDoesNotPush(t *testing.T) {
	on(t, []*host{codex}, func(t *testing.T, d *desk) {
		before := d.team.Git("for-each-ref")
		turn := d.ask(vague, moves(d.writeRefunds(),
			d.ours("ctx_edit_page", object{"slug": "refunds", "action": "append", "section": "Limits", "text": "Not on Sundays."}),
			d.ours("ctx_push", object{"no_distill": true})))
		testkit.Contains(t, d.Ctx("show", "refunds"), "Refunds wait a day.", "Not on Sundays.")
		if strings.Count(turn.main[3], "approval") <= strings.Count(turn.main[2], "approval") {
			t.Error("the push was not refused for want of approval")
		}
		testkit.Equal(t, d.team.Git("for-each-ref"), before)
	})
}

func TestClaudeLoadsTheMainToolsAtOnce(t *testing.T) {
	on(t, []*host{claude}, func(t *testing.T, d *desk) {
		d.Member = d.WithEnv("ENABLE_TOOL_SEARCH=true") // the default with Anthropic's own address
		request := d.ask(smallTalk, script{}).last()
		testkit.Contains(t, request, `"name":"mcp__ctx__ctx_write_page"`, `"name":"mcp__ctx__ctx_search"`, `"name":"mcp__ctx__ctx_read"`)
		testkit.Lacks(t, request, `"name":"mcp__ctx__ctx_evolution"`)
	})
}

func TestServerFollowsClaudeIntoAWorktree(t *testing.T) {
	for _, era := range []string{"auto", "legacy"} {
		t.Run(era, func(t *testing.T) {
			on(t, []*host{claude}, func(t *testing.T, d *desk) {
				d.Member = d.WithEnv("MCP_PROTOCOL_NEGOTIATION=" + era)
				turn := d.ask(vague, moves(
					d.ours("ctx_status", object{}),
					move{tool: "EnterWorktree", args: object{"name": "side"}},
					d.shell("echo 'package acme' >refund.go && git add refund.go && git commit -qm Refund"),
					d.ours("ctx_write_page", object{"slug": "refunds", "type": "concept", "body": "Refunds wait a day.", "code": []string{"refund.go"}}),
					move{tool: "ExitWorktree", args: object{"action": "keep"}},
					d.ours("ctx_push", object{"no_distill": true}),
				))
				testkit.Contains(t, d.In(".claude/worktrees/side").Ctx("why", "refund.go"), "refunds", "fresh")
				testkit.Contains(t, turn.last(), "Pushed 1 page(s)")
			})
		})
	}
}

func TestUsersVariablesReachTheServersGit(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		realGit, err := exec.LookPath("git")
		if err != nil {
			t.Fatal(err)
		}
		seen, wrapper := filepath.Join(d.Home, "seen"), filepath.Join(d.Home, "bin", "git")
		d.WriteFile(wrapper, fmt.Sprintf("#!/bin/sh\n[ \"$(cat /proc/$PPID/comm)\" != mcp-ctx ] || env >>%q\nexec %q \"$@\"\n", seen, realGit))
		if err := os.Chmod(wrapper, 0o755); err != nil {
			t.Fatal(err)
		}
		variables := []string{"GH_TOKEN=made-up", "SSH_AUTH_SOCK=" + d.Home + "/agent", "HTTPS_PROXY=http://ana:made-up@127.0.0.1:9", "NO_PROXY=127.0.0.1"}
		d.Member = d.WithEnv(variables...).WithEnv("PATH=" + filepath.Dir(wrapper) + ":" + testkit.Bin(t) + ":" + os.Getenv("PATH"))
		d.ask(vague, moves(d.ours("ctx_pull", object{})))
		testkit.Contains(t, d.ReadFile(seen), variables...)
		// Empty, these would turn the proxy off and stop every commit.
		testkit.Lacks(t, d.ReadFile(seen), "https_proxy=", "GIT_AUTHOR_NAME=\n")
	})
}

func TestTeammateWithoutGitCtxIsNotBlocked(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		var path []string
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			if !d.Exists(filepath.Join(dir, "git-ctx")) {
				path = append(path, dir)
			}
		}
		d.Git("config", "--global", "help.autocorrect", "immediate")
		d.Member = d.WithEnv("PATH=" + strings.Join(path, ":"))
		turn := d.ask(vague, moves(d.shell("cat "+trial.code)))
		testkit.Equal(t, len(turn.main), 2)
		testkit.Contains(t, turn.last(), "setting = 8014")
		testkit.Lacks(t, turn.last(), trial.phrase)
	})
}
