package tests

import (
	"testing"

	"gitctx/tests/testkit"
)

func TestDetachLeavesTheHostAsInitFoundIt(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(m *testkit.Member){
		"no git template": func(m *testkit.Member) {
			m.Remove(".git/info")
			m.Remove(".git/hooks")
		},
		"files of its own": func(m *testkit.Member) {
			m.WriteFile(".git/info/exclude", "*.log")
			m.WriteFile(".git/hooks/post-commit", "#!/bin/sh\necho committed\n")
			m.WriteFile(".mcp.json", "{\n\t\"mcpServers\": {\"other\": {\"command\": \"other\"}}\n}")
			m.WriteFile(".gemini/settings.json", "{}\n")
			m.WriteFile(".codex/config.toml", "# ours\nmodel = \"m\"\n")
			m.WriteFile(".contexo.toml", "\uFEFF# ours\r\nactivity = false\r\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ana := testkit.NewTeam(t).Clone("ana")
			prepare(ana)
			found := filesUnder(t, ana.Dir)
			ana.Ctx("init", "--local")
			ana.Ctx("remote", "set", "origin")
			ana.Ctx("remote", "set", "origin", "--ref", "refs/ctx/other")
			ana.Write("trials", "concept", "Seven days.\n")
			testkit.Contains(t, ana.Fails(1, "detach", "--purge"), "unpushed", "trials.md", "git ctx push")
			testkit.Contains(t, ana.ReadFile(".mcp.json"), "mcp-ctx")

			testkit.Contains(t, ana.Ctx("detach"), "The pages stay")
			testkit.Lacks(t, ana.Git("status", "--porcelain"), ".contexo/", ".claude")
			ana.Ctx("push")
			testkit.Contains(t, ana.Ctx("detach", "--purge"), "deleted")
			sameFilesAs(t, ana.Dir, found)
			testkit.Contains(t, ana.Ctx("detach", "--purge"), "Detached.")
		})
	}
}

func TestDetachKeepsWhatTheTeamCommitted(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := team.Join("ana")
	ana.Commit("Use git-ctx")
	ana.Git("push", "-q")
	ben := team.Clone("ben")
	found := filesUnder(t, ben.Dir)
	ben.Ctx("init")
	testkit.Contains(t, ben.Ctx("detach", "--purge"), "Left the committed wiring in .mcp.json")
	sameFilesAs(t, ben.Dir, found)
	ana.Ctx("detach")
	testkit.Equal(t, ana.Git("status", "--porcelain"), "")
}

func TestPurgeRefusesToDeleteTheLastCopy(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := team.Clone("ana")
	ana.Ctx("init", "--local", "--no-hooks")
	ana.Write("trials", "concept", "Seven days.\n")
	ana.Ctx("push")
	testkit.Contains(t, ana.Fails(1, "detach", "--purge"), "only on this machine", "--force")

	ana.Ctx("remote", "set", "origin")
	ana.Ctx("push")
	ana.WriteFile(".contexo/wiki/concepts/bad name.md", "Notes.\n")
	testkit.Contains(t, ana.Fails(1, "detach", "--purge"), "bad name.md")
	ana.Remove(".contexo/wiki/concepts/bad name.md")
	team.Git("update-ref", "-d", "refs/ctx/main")
	testkit.Contains(t, ana.Fails(1, "detach", "--purge"), "no longer has")
	ana.Git("remote", "set-url", "origin", team.Dir+"/gone.git")
	testkit.Contains(t, ana.Fails(1, "detach", "--purge"), "cannot tell")
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/trials.md"), "Seven days.")

	ana.Fails(2, "detach", "--force")
	ana.Ctx("detach", "--purge", "--force")
	testkit.Equal(t, ana.Exists(".contexo") || ana.Exists(".git/contexo.git"), false)
}
