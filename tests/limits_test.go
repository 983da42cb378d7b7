package tests

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"gitctx/tests/testkit"
)

func TestOversizedInputIsRefusedAndTheConnectionGoesOn(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	ana.Write("first", "entity", "The first page.")
	long := strings.Repeat("many words ", 10_000)
	for _, protocol := range []string{testkit.Legacy, testkit.Modern} {
		agent := ana.AgentOn(testkit.Host{Protocol: protocol})
		testkit.Contains(t, agent.Fails("ctx_write_page", testkit.Args{"slug": "huge", "type": "concept", "body": strings.Repeat(long, 30)}), "2 MiB")
		testkit.Contains(t, agent.Fails("ctx_push", testkit.Args{"slugs": slices.Repeat([]string{"a"}, 30_000)}), "20000 values")
		testkit.Contains(t, agent.Fails("ctx_push", testkit.Args{"message": long}), "message is over the limit of 64 KiB")
		testkit.Contains(t, agent.Fails("ctx_search", testkit.Args{"query": long}), "query is over the limit of 64 KiB")
		if _, err := agent.TryRead("ctx://search?q=" + long); !errors.Is(err, mcp.ErrInvalidRequest) {
			t.Errorf("a long URI gives %.200v", err)
		}
		// The client writes each of these characters as an escape of six bytes.
		agent.Call("ctx_write_page", testkit.Args{"slug": "escaped", "type": "entity", "body": strings.Repeat("&&&&&&&&&\n", 50_000), "replace": true})
	}
	testkit.Contains(t, ana.Fails(2, "push", "-m", long[:70_000]), "64 KiB")
	testkit.Contains(t, ana.Fails(2, "search", long[:70_000]), "64 KiB")
	testkit.Contains(t, ana.Ctx("push", "--dry-run"), "first")
	testkit.Equal(t, ana.Exists(".contexo/wiki/concepts/huge.md"), false)
}

func TestAnOversizedMessageIsAnsweredByItsID(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	params := `"params":{"id":1,"text":"` + strings.Repeat(`}\"id\":2,\\`, 400_000) + `"}`
	out := ana.WithInput(`{"method":"tools/call",` + params + `,"jsonrpc":"2.0","id":"last"}` + "\n" +
		`{"jsonrpc":"2.0","method":"notifications/progress",` + params + "}\n" +
		strings.Repeat("x", 3<<20) + "\n" +
		`{"jsonrpc":"2.0","id":9,"method":"ping"}`).Run("mcp-ctx").Stdout
	answers := strings.Split(strings.TrimSpace(out), "\n")
	if len(answers) != 3 {
		t.Fatalf("got %.2000s", out)
	}
	testkit.Contains(t, answers[0], `"id":"last"`, `"isError":true`)
	testkit.Contains(t, answers[1], `"id":null`, "-32600")
	testkit.Contains(t, answers[2], `"id":9`, `"result"`)
}

func TestAMissingResourceIsNoInternalError(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	ana.Write("trials", "concept", "Fourteen days.")
	for protocol, missing := range map[string]error{testkit.Legacy: mcp.ErrResourceNotFound, testkit.Modern: mcp.ErrInvalidParams} {
		agent := ana.AgentOn(testkit.Host{Protocol: protocol})
		for uri, want := range map[string]error{
			"ctx://wiki/nothing": missing, "ctx://wiki/trials?type=entity": missing, "ctx://raw/trials": missing,
			"ctx://raw/-a": mcp.ErrInvalidParams, "ctx://wiki/trials?type=poem": mcp.ErrInvalidParams, "ctx://search?limit=x": mcp.ErrInvalidParams,
		} {
			if _, err := agent.TryRead(uri); !errors.Is(err, want) {
				t.Errorf("%s, %s: got %v, want %v", protocol, uri, err, want)
			}
		}
	}
}
