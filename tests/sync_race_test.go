package tests

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"gitctx/tests/testkit"
)

// TestSimultaneousPushes races CTX_CLIENTS clients; -v shows times and retries.
func TestSimultaneousPushes(t *testing.T) {
	t.Parallel()
	count := scale("CTX_CLIENTS", 8)
	team := testkit.NewTeam(t)
	body := "## Shared\n\nThe limit is undecided.\n"
	for i := range count {
		body += fmt.Sprintf("\n## Part %d\n\nPart %d is open.\n", i, i)
	}
	members := make([]*testkit.Member, count)
	for i := range members {
		members[i] = joinUnwired(team, fmt.Sprint("dev", i))
		members[i].WriteFile(".contexo/config.toml", "remote = \"origin\"\nactivity = false\n")
		if i == 0 {
			members[0].Write("plan", "concept", body)
			members[0].Ctx("push")
		}
	}
	race := func(what string, prepare func(i int, m *testkit.Member)) (landed, conflicts []int) {
		for i, m := range members {
			m.Ctx("pull")
			prepare(i, m)
		}
		results := make([]testkit.Result, count)
		start := time.Now()
		var group sync.WaitGroup
		for i, m := range members {
			group.Go(func() { results[i] = m.Try("push", "--yes", "--json") })
		}
		group.Wait()
		retries := 0
		for i, r := range results {
			_, after, _ := strings.Cut(r.Stdout, `"retries":`)
			var n int
			_, _ = fmt.Sscanf(strings.TrimSpace(after), "%d", &n)
			retries += n
			switch r.Code {
			case 0:
				landed = append(landed, i)
			case 3:
				conflicts = append(conflicts, i)
			default:
				t.Fatalf("%s: exit %d\n%s", what, r.Code, r.Output())
			}
		}
		t.Logf("%d clients, %s: %s, %d retries", count, what, time.Since(start).Round(time.Millisecond), retries)
		return landed, conflicts
	}

	landed, _ := race("different pages", func(i int, m *testkit.Member) { m.Write(m.Name, "entity", fmt.Sprint("Service ", i)) })
	testkit.Equal(t, len(landed), count)
	for _, m := range members {
		testkit.Equal(t, team.Git("log", "--format=%an", "refs/ctx/main", "--", "wiki/entities/"+m.Name+".md"), m.Name+"\n")
	}

	landed, _ = race("different sections", func(i int, m *testkit.Member) {
		m.Replace(conceptFile("plan"), fmt.Sprintf("Part %d is open.", i), "Done by "+m.Name+".")
	})
	testkit.Equal(t, len(landed), count)
	for _, m := range members {
		testkit.Contains(t, serverPage(team, "plan"), "Done by "+m.Name+".")
	}

	landed, conflicts := race("one line", func(_ int, m *testkit.Member) { m.Replace(conceptFile("plan"), "undecided.", "set by "+m.Name+".") })
	testkit.Equal(t, len(landed), 1)
	testkit.Equal(t, len(conflicts), count-1)
	testkit.Contains(t, serverPage(team, "plan"), "set by "+members[landed[0]].Name+".")
	for _, m := range members {
		testkit.Contains(t, m.ReadFile(conceptFile("plan")), "set by "+m.Name+".")
	}
	testkit.Equal(t, team.Git("rev-list", "--merges", "refs/ctx/main"), "")
}

// With CTX_TEST_RACE=1, the binaries run under the race detector.
func TestOneStoreServesEveryoneAtOnce(t *testing.T) {
	t.Parallel()
	const rounds = 5
	team := testkit.NewTeam(t)
	ana, ben := team.Join("ana"), team.Join("ben")
	ana.Write("shared", "concept", "## Left\n\n- start\n\n## Right\n\n- start\n\n## Far\n\n- start\n")
	ana.Ctx("push")
	ben.Ctx("pull")

	var group sync.WaitGroup
	repeat := func(work func(round int)) {
		group.Go(func() {
			for round := range rounds {
				work(round)
			}
		})
	}
	command := func(m *testkit.Member, args ...string) {
		if r := m.Try(args...); r.Code != 0 {
			t.Errorf("%s: %v: exit %d\n%s", m.Name, args, r.Code, r.Output())
		}
	}
	call := func(agent *testkit.Agent, tool string, args testkit.Args) {
		if text, isError := agent.Try(tool, args); isError || strings.Contains(text, "MERGE_REQUIRED") {
			t.Errorf("%s: %s", tool, text)
		}
	}
	appendTo := func(agent *testkit.Agent, section string, round int) {
		call(agent, "ctx_edit_page", testkit.Args{"slug": "shared", "action": "append", "section": section, "text": fmt.Sprintf("- %s%d", section, round)})
		call(agent, "ctx_push", testkit.Args{"no_distill": true})
	}
	for _, section := range []string{"Left", "Right"} {
		agent := ana.Agent()
		repeat(func(round int) {
			call(agent, "ctx_write_page", testkit.Args{"slug": fmt.Sprint(section, round), "type": "entity", "body": "A service."})
			appendTo(agent, section, round)
		})
		repeat(func(int) { call(agent, "ctx_search", testkit.Args{"query": "service"}) })
	}
	far := ben.Agent()
	repeat(func(round int) { appendTo(far, "Far", round) })
	repeat(func(round int) {
		command(ana.WithInput("From the shell."), "write", fmt.Sprint("cli", round), "--type", "entity")
		command(ana, "pull")
		command(ana, "push", "--yes")
		command(ana, "status")
	})
	repeat(func(round int) {
		payload := fmt.Sprintf(`{"hook_event_name":"AfterAgent","session_id":"s1","cwd":%q,"timestamp":"2026-01-01T00:00:0%dZ","prompt":"question %d","prompt_response":"answer"}`, ana.Dir, round, round)
		command(ana.WithInput(payload), "capture", "turn", "--agent", "gemini")
		command(ana, "background", "add-new")
	})
	group.Wait()

	ana.Ctx("push", "--yes")
	files := team.Git("ls-tree", "-r", "--name-only", "refs/ctx/main")
	for round := range rounds {
		for _, name := range []string{"Left", "Right", "Far"} {
			testkit.Equal(t, strings.Count(serverPage(team, "shared"), fmt.Sprintf("- %s%d\n", name, round)), 1)
		}
		for _, name := range []string{"Left", "Right", "cli"} {
			testkit.Contains(t, files, fmt.Sprintf("wiki/entities/%s%d.md", name, round))
			testkit.Contains(t, ana.ReadFile(".contexo/index.md"), fmt.Sprintf("wiki/entities/%s%d.md", name, round))
		}
		testkit.Contains(t, ana.ReadFile(".contexo/raw/sessions/_pending/s1.jsonl"), fmt.Sprint("question ", round))
	}
	testkit.Equal(t, ana.Git("-C", ".contexo", "status", "--porcelain"), "")
}
