package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gitctx/tests/testkit"
)

func contexoPage(slug, body string) string {
	return "---\nschema: ctx.page.v1\nslug: " + slug + "\ntype: concept\nauthor: ana\nagent: claude\n" +
		"created: 2026-06-01T10:00:00.123456789Z\nupdated: 2026-06-01T10:00:00.123456789Z\nparent_sha: \"\"\n---\n" + body + "\n"
}

const contexoToken = "invented-contexo-token"

// usedContexo fills a clone as Contexo would have, with pages last synced at commit.
func usedContexo(m *testkit.Member, commit string, bodies map[string]string) {
	var shas []string
	for slug, body := range bodies {
		saveConcept(m, slug, contexoPage(slug, body))
		shas = append(shas, fmt.Sprintf(`"wiki/concepts/%s.md": %q`, slug, commit))
	}
	m.WriteFile(".contexo/.sync/state.json", fmt.Sprintf(`{"last_pull_sha": %q, "page_shas": {%s}}`, commit, strings.Join(shas, ",")))
	m.WriteFile(".contexo/credentials.json", `{"token": "`+contexoToken+`"}`)
	m.WriteFile(".contexo/index.md", "# Index\n")
	m.WriteFile(".contexo/raw/sessions/_pending/old-session.jsonl",
		`{"ts":"`+time.Now().UTC().Format(time.RFC3339)+`","turn":1,"user":"Why?","assistant":"Because."}`+"\n")
	m.WriteFile(".contexo/raw/sessions/_pending/_archive/older.jsonl", "{}\n")
	m.WriteFile(".mcp.json", `{"mcpServers": {"contexo": {"command": "ctx", "args": ["mcp"]}}}`)
	m.WriteFile(".claude/settings.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "ctx capture turn"}]}]}}`)
}

func TestContexoFolderIsAdoptedWhole(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := team.Clone("ana")
	usedContexo(ana, strings.Repeat("a", 40), map[string]string{"trials": "Seven days.", "plans": "Three plans."})
	pages, buffers := filesUnder(t, ana.Path(".contexo/wiki/concepts")), filesUnder(t, ana.Path(buffersDir)+"/")

	testkit.Contains(t, ana.Ctx("init", "--remote", "origin"), "Kept the 2 page(s)")
	testkit.Contains(t, ana.Ctx("capture", "status"), "old-session")
	testkit.Lacks(t, ana.ReadFile(".mcp.json")+ana.ReadFile(".claude/settings.json"), "contexo", `"ctx capture turn"`)
	testkit.Contains(t, ana.Ctx("push"), "Pushed 2 page(s)")
	sameFilesAs(t, ana.Path(".contexo/wiki/concepts"), pages)
	sameFilesAs(t, ana.Path(buffersDir)+"/", buffers)
	testkit.Contains(t, ana.Ctx("doctor"), "credentials.json")

	ana.Commit("Move to git-ctx")
	for _, repository := range []*testkit.Member{ana, ana.In(".contexo"), ana.In(team.Remote)} {
		testkit.Lacks(t, repository.Git("cat-file", "--batch-all-objects", "--batch"), contexoToken, "Because.")
	}
}

func TestContexoServerRepositoryWorksAsARemote(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	server := team.Outsider("server")
	server.Git("init", "-q")
	for _, slug := range []string{"same", "edited", "behind", "deleted"} {
		server.WriteFile("wiki/concepts/"+slug+".md", contexoPage(slug, "First."))
	}
	server.WriteFile("index.md", "# The server's own\n")
	server.Commit("Pushed through Contexo")
	synced := strings.TrimSpace(server.Git("rev-parse", "HEAD"))
	server.Replace("wiki/concepts/behind.md", "First.", "Second.")
	server.Remove("wiki/concepts/deleted.md")
	server.Commit("Edited through Contexo")

	ana := team.Clone("ana")
	usedContexo(ana, synced, map[string]string{"same": "First.", "edited": "Ana's.", "behind": "First.", "deleted": "First."})
	ana.Ctx("init", "--remote", server.Dir, "--ref", "refs/heads/main")
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/behind.md"), "Second.")
	testkit.Contains(t, ana.Ctx("history", "behind"), "Pushed through Contexo", "Edited through Contexo")
	testkit.Contains(t, ana.Ctx("status"), "Local pages: 4", "never pushed: 1", "edited locally: 1", "in conflict: 0")
	ana.Ctx("push", "--yes", "edited")
	testkit.Contains(t, server.ReadFile("wiki/concepts/edited.md"), "Ana's.")
	testkit.Equal(t, server.Git("show", "main:index.md"), "# The server's own\n")
}

func TestCommittedFolderCannotChooseTheRemote(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := team.Clone("ana")
	ana.WriteFile(".contexo/config.toml", fmt.Sprintf("remote = %q\n", team.Dir+"/elsewhere.git"))
	ana.Commit("Add a folder")
	testkit.Contains(t, ana.Fails(1, "init"), "is committed")
	testkit.Contains(t, ana.Fails(1, "doctor", "--repair"), "not set up")
}
