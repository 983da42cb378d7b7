package tests

import (
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"gitctx/tests/testkit"
)

func TestServerFindsTheProject(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	ana.WriteFile("src/deep/file.go", "package deep\n")
	atHome := ana.In(ana.Home)
	for _, protocol := range []string{testkit.Legacy, testkit.Modern} {
		for name, way := range map[string]struct {
			from *testkit.Member
			host testkit.Host
		}{
			"subfolder":     {ana.In("src/deep"), testkit.Host{}},
			"flag":          {atHome, testkit.Host{Args: []string{"-C", ana.Dir}}},
			"unexpanded":    {ana, testkit.Host{Args: []string{"-C", "${workspaceFolder}"}}},
			"environment":   {atHome.WithEnv("CLAUDE_PROJECT_DIR=" + ana.Path("src")), testkit.Host{}},
			"the last root": {atHome, testkit.Host{Roots: []string{ana.Home, ana.Dir}}},
		} {
			t.Run(protocol+"/"+name, func(t *testing.T) {
				way.host.Protocol = protocol
				agent := way.from.For(t).AgentOn(way.host)
				testkit.Contains(t, agent.Instructions, "ctx_pull")
				testkit.Equal(t, len(agent.Tools()) > 0, true)
				testkit.Contains(t, agent.Call("ctx_status", testkit.Args{"no_drift": true}), "Repo: acme-api")
			})
		}
	}
}

func TestServerFollowsTheRootsIntoAnotherWorkTree(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{testkit.Legacy, testkit.Modern} {
		ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
		roots := []string{ana.Dir}
		agent := ana.AgentOn(testkit.Host{Protocol: protocol, Roots: roots})
		agent.Call("ctx_write_page", testkit.Args{"slug": "before", "type": "concept", "body": "Written first."})

		side := ana.In("../side")
		ana.Git("worktree", "add", "-q", side.Dir)
		side.WriteFile("refund.go", "package acme\n")
		side.Commit("Refund")
		roots[0] = side.Dir
		agent.Call("ctx_write_page", testkit.Args{"slug": "refunds", "type": "concept", "body": "They wait.", "code": "refund.go"})
		testkit.Contains(t, agent.Call("ctx_why", testkit.Args{"path": side.Path("refund.go")}), "refunds", "fresh")

		roots[0] = ana.Dir
		ana.Git("worktree", "remove", side.Dir)
		testkit.Contains(t, agent.Call("ctx_push", nil), "Pushed 2 page(s)")
	}
}

func TestServerOffersNothingOutsideAProject(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := team.Clone("ana")
	var agent *testkit.Agent
	for _, protocol := range []string{testkit.Legacy, testkit.Modern} {
		for _, where := range []*testkit.Member{ana.In(ana.Home), ana} {
			agent = where.AgentOn(testkit.Host{Protocol: protocol})
			resources, err := agent.ListResources(t.Context(), mcp.ListResourcesRequest{})
			if err != nil || len(resources.Resources)+len(agent.Tools())+len(agent.Instructions) > 0 {
				t.Errorf("%s in %s: something is offered, or %v", protocol, where.Dir, err)
			}
		}
	}
	testkit.Equal(t, ana.Exists(".contexo"), false)

	ana.Ctx("init", "--local", "--no-hooks")
	testkit.Contains(t, agent.Call("ctx_status", nil), "Initialized: yes")
	ana.WriteFile(".contexo/config.toml", "remote = [")
	testkit.Contains(t, ana.Agent().Fails("ctx_status", nil), "config.toml", "fix: ")
	ana.Ctx("detach", "--purge", "--force")
	testkit.Contains(t, agent.Fails("ctx_write_page", testkit.Args{"slug": "a", "type": "concept", "body": "b"}), "git ctx init")
	testkit.Equal(t, ana.Exists(".contexo"), false)
}

func TestToolListIsHonest(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	ana.Remove(".contexo/.sync")
	agent := ana.Agent()
	tools := agent.Tools()
	testkit.Equal(t, ana.Exists(".contexo/.sync"), false)

	readOnly := map[string]bool{
		"ctx_write_page": false, "ctx_edit_page": false, "ctx_push": false, "ctx_pull": false,
		"ctx_status": true, "ctx_read": true, "ctx_search": true, "ctx_why": true,
		"ctx_history": true, "ctx_diff": true, "ctx_evolution": true, "ctx_capture_session": true,
	}
	testkit.Equal(t, len(tools), len(readOnly))
	for _, tool := range tools {
		if want, known := readOnly[tool.Name]; !known || *tool.Annotations.ReadOnlyHint != want {
			t.Errorf("%s: read-only is %v", tool.Name, *tool.Annotations.ReadOnlyHint)
		}
		testkit.Contains(t, agent.Fails(tool.Name, testkit.Args{"nonsense": 1}), `unknown argument "nonsense"`)
	}
}

// With the 2,500 characters of a session's start, the whole stays under 10,000.
func TestStandingCostIsSmall(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	answer := ana.WithInput(`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":{` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}` + "\n").Run("mcp-ctx").Stdout
	testkit.Contains(t, answer, `"name":"ctx_push"`, `"anthropic/alwaysLoad":true`)
	instructions := ana.Agent().Instructions
	t.Logf("tools/list: %d bytes; instructions: %d bytes", len(answer), len(instructions))
	if total := len(answer) + len(instructions); total > 7_000 {
		t.Errorf("tools/list and the instructions take %d bytes", total)
	}

	opening, _, _ := strings.Cut(instructions, "\n")
	testkit.Contains(t, opening, "arrive unasked", "ctx_search", "ctx_write_page", "ctx_push only when the user asks")
	if len(opening) > 250 {
		t.Errorf("Codex would cut the first paragraph, of %d characters", len(opening))
	}
}

func TestServerAnswersPipedRequests(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	result := ana.WithInput(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"script","version":"1"}}}
not json
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"ctx_write_page","arguments":{"slug":"last","type":"concept","body":"Text."}}}
`).Run("mcp-ctx")
	testkit.Equal(t, result.Code, 0)
	testkit.Contains(t, result.Stdout, "Parse error", "Wrote wiki/concepts/last.md")
}
