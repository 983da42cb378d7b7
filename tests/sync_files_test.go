package tests

import (
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

func TestOversizePagesBlockNoOtherConflictAndCanBeRemoved(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	slugs, huge := []string{"grown-here", "grown-there", "ordinary"}, strings.Repeat("0123456789\n", 100_000)
	for _, slug := range slugs {
		ana.Write(slug, "concept", "Ana's.")
		ben.Write(slug, "concept", "Ben's.")
	}
	ana.Ctx("push")
	ben.Fails(3, "pull")
	ben.WriteFile(conceptFile("grown-here"), huge)
	commitOnServer(team, ana, serverFile{"100644", "wiki/concepts/grown-there.md", huge})

	testkit.Contains(t, ben.Agent().Call("ctx_pull", nil), "<MERGE_REQUIRED>", "PAGE wiki/concepts/ordinary.md", "1 MiB")
	ben.Ctx("resolve", "ordinary", "--theirs")
	testkit.Contains(t, ben.Fails(1, "resolve", "grown-here", "--theirs"), "1 MiB", "fix:")
	testkit.Equal(t, ben.ReadFile(conceptFile("grown-here")), huge)

	ana.Ctx("pull")
	ana.Ctx("rm", "grown-there")
	testkit.Contains(t, ana.Ctx("push", "--yes"), "[DELETE] wiki/concepts/grown-there.md")
	ben.Try("push")
	testkit.Contains(t, serverPage(team, "grown-there"), "Ben's.")
}

func TestEditDuringThePromptIsKeptAndNotSent(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	ana.Replace(conceptFile("plan"), "Ten", "Twenty")
	prompt := ana.Terminal("push").Expect("Push 1 page(s)?")
	ana.Replace(conceptFile("plan"), "- first", "- unfinished")
	pushEdit(ben, "Nobody yet", "Ben")
	prompt.Send("y").Exits(0)
	testkit.Contains(t, serverPage(team, "plan"), "Twenty", "Ben.", "- first")
	testkit.Contains(t, ana.ReadFile(conceptFile("plan")), "Twenty", "Ben.", "- unfinished")
}

func TestRestoreBringsAPageBackAsItLastWas(t *testing.T) {
	_, ana, ben := sharingPlan(t)
	pushEdit(ana, "Ten", "Twenty")
	ben.Replace(conceptFile("plan"), "Ten", "Five")
	ben.Fails(3, "pull")
	ben.Ctx("resolve", "--theirs")
	ben.Ctx("rm", "plan")
	ben.Ctx("restore", "plan")
	testkit.Contains(t, ben.ReadFile(conceptFile("plan")), "Twenty")
}

func TestGitSeesNoChangeAfterHiddenCharactersWereRemoved(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	commitOnServer(team, ana,
		serverFile{"100644", "wiki/concepts/hidden.md", "A zero\u200bwidth space.\n"},
		serverFile{"100644", "wiki/concepts/windows.md", "\ufeff## One\r\n\r\nFirst.\r\n\r\n## Two\r\n\r\nSecond.\r\n"})
	ben.Ctx("pull")
	testkit.Equal(t, ben.Git("-C", ".contexo", "status", "--porcelain"), "")
	pushEdit(ben, "Ten", "Twenty")
	testkit.Equal(t, ben.Git("-C", ".contexo", "status", "--porcelain"), "")
	ben.Replace(conceptFile("hidden"), "space", "SPACE")
	testkit.Equal(t, ben.Git("-C", ".contexo", "status", "--porcelain"), " M wiki/concepts/hidden.md\n")

	ben.Replace(conceptFile("windows"), "First", "Mine")
	commitOnServer(team, ana, serverFile{"100644", "wiki/concepts/windows.md", "## One\r\n\r\nFirst.\r\n\r\n## Two\r\n\r\nTheirs.\r\n"})
	ben.Ctx("push", "--yes")
	testkit.Contains(t, serverPage(team, "windows"), "## One\n\nMine.\n\n## Two\n\nTheirs.\n")
}

func TestPlainGitInTheStoreSendsOnlyFiles(t *testing.T) {
	team, ana, _ := sharingPlan(t)
	ana.Replace(conceptFile("plan"), "Ten", "Twenty")
	ana.Git("-C", ".contexo", "add", "-f", "config.toml")
	ana.Git("-C", ".contexo", "commit", "-qam", "By hand")
	ana.Git("-C", ".contexo", "gc", "-q", "--prune=now")
	testkit.Contains(t, ana.Ctx("push", "--yes"), "[EDIT]")
	testkit.Lacks(t, team.Git("log", "--stat", "refs/ctx/main"), "By hand", "config.toml")
	testkit.Equal(t, ana.Git("-C", ".contexo", "status", "--porcelain"), "")
	testkit.Equal(t, ana.Git("-C", ".contexo", "log"), team.Git("log", "refs/ctx/main"))
	testkit.Equal(t, team.Git("branch", "--format=%(refname)"), "refs/heads/main\n")
}

func TestUnusualCheckoutsShareOneStore(t *testing.T) {
	team, ana, _ := sharingPlan(t)
	join := []string{"init", "--remote", "origin", "--no-hooks", "--no-mcp"}
	cy := team.Outsider("cy")
	cy.Git("clone", "-q", "--bare", team.Remote, "bare.git")
	cy.In("bare.git").Git("worktree", "add", "-q", "../first", "main")
	cy.Git("init", "-q", "super")
	cy.In("super").Git("-c", "protocol.file.allow=always", "submodule", "-q", "add", team.Remote, "module")
	cy.Remove(cy.Home + "/.gitconfig") // and no identity
	for first, second := range map[string]string{"first": "of-bare", "super/module": "of-module"} {
		cy.In(first).Ctx(join...)
		cy.In(first).Write(second, "concept", "Shared.")
		cy.In(first).Git("worktree", "add", "-q", cy.Path(second))
		testkit.Contains(t, cy.In(second).Ctx("push"), "Pushed 1 page(s)")
	}
	testkit.Contains(t, ana.Ctx("pull"), "Pulled 2 page(s)")
	testkit.Contains(t, ana.Ctx("log"), "anonymous")

	alone := team.Clone("di")
	alone.Ctx("init", "--local", "--no-hooks", "--no-mcp")
	alone.Write("before", "concept", "Before the move.")
	alone.Ctx("push")
	alone.In(alone.Home).Run("mv", "acme-api", "moved")
	moved := alone.In("../moved")
	moved.Write("after", "concept", "After the move.")
	testkit.Contains(t, moved.Ctx("push"), "Pushed 1 page(s)")
}
