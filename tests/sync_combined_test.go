package tests

import (
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

func TestResolvingARenamedPageKeepsTheirOtherSections(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	cy := team.Join("cy", "--no-hooks", "--no-mcp")
	ana.Replace(conceptFile("plan"), "Nobody yet", "Ana")
	pushEdit(ana, "Ten", "Twenty")
	for _, m := range []*testkit.Member{ben, cy} {
		m.Ctx("mv", "plan", "quota")
		m.Replace(conceptFile("quota"), "Ten", "Five")
	}

	agent := cy.Agent()
	testkit.Contains(t, agent.Call("ctx_pull", nil), "Five a minute", "Twenty a minute", "quota")
	edit := testkit.Args{"slug": "quota", "action": "replace", "section": "Limit", "text": "Twelve a minute."}
	testkit.Contains(t, agent.Call("ctx_edit_page", edit), "resolved its conflict")
	testkit.Contains(t, cy.ReadFile(conceptFile("quota")), "Twelve", "Ana.")

	ben.Fails(3, "push", "--yes")
	ben.Ctx("resolve", "quota", "--mine")
	ben.Ctx("push", "--yes")
	testkit.Equal(t, team.Git("ls-tree", "-r", "--name-only", "refs/ctx/main"), "wiki/concepts/quota.md\n")
	testkit.Contains(t, serverPage(team, "quota"), "slug: quota", "Five", "Ana.")
}

func TestRenameDoesNotBringBackADeletedPage(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	ana.Ctx("rm", "plan")
	ana.Ctx("push", "--yes")
	ben.Ctx("mv", "plan", "quota")
	before := tipOf(team)
	ben.Fails(3, "push")
	ben.Fails(3, "push")
	testkit.Equal(t, tipOf(team), before)
	ben.Ctx("resolve", "quota", "--mine")
	testkit.Contains(t, ben.Ctx("push"), "[NEW]   wiki/concepts/quota.md")
}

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

func TestPurgedTextIsNeitherServedNorKept(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	clean := tipOf(team)
	pushEdit(ana, "Ten", "Regrettably")
	ben.Ctx("pull")
	ben.Ctx("search", "minute")
	ben.Replace(conceptFile("plan"), "Regrettably", "Five")
	team.Git("update-ref", "refs/ctx/main", clean)

	shown := ben.Agent().Call("ctx_pull", nil)
	testkit.Contains(t, shown, "<MERGE_REQUIRED>", "Five a minute", "Ten a minute")
	testkit.Lacks(t, shown, "Regrettably")

	ana.Ctx("search", "minute")
	ana.Ctx("pull")
	ana.Ctx("restore", "plan", "--forget")
	testkit.Equal(t, ana.Run("grep", "-rli", "regrett", ".contexo").Stdout, "")
}

func TestRewriteDuringThePromptSendsNothing(t *testing.T) {
	team, ana, _ := sharingPlan(t)
	clean := tipOf(team)
	pushEdit(ana, "Ten", "Regrettably")
	ana.Replace(conceptFile("plan"), "- first", "- Regrettably")
	prompt := ana.Terminal("push").Expect("Push 1 page(s)?")
	team.Git("update-ref", "refs/ctx/main", clean)
	prompt.Send("y").Expect("rewritten").Exits(1)
	testkit.Equal(t, tipOf(team), clean)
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

func TestNewcomerWhoStartsAVanishedRefDeletesNothing(t *testing.T) {
	team, ana, _ := sharingPlan(t)
	team.Git("update-ref", "-d", "refs/ctx/main")
	cy := team.Join("cy", "--no-hooks", "--no-mcp")
	cy.Write("hello", "concept", "My first page.")
	cy.Ctx("push")
	testkit.Lacks(t, ana.Ctx("pull"), "[DELETE]")
	testkit.Contains(t, ana.Ctx("push"), "[NEW]   wiki/concepts/plan.md")
}

func TestPurgeOfTheFirstCommitIsARewrite(t *testing.T) {
	team, ana, _ := sharingPlan(t)
	for _, start := range []string{"first push", "recreated"} {
		ana.Write("purged", "concept", "Regretted.")
		ana.Ctx("push")
		if start == "recreated" {
			team.Git("update-ref", "-d", "refs/ctx/main")
			ana.Ctx("push", "--recreate")
		}
		root := strings.TrimSpace(team.Git("rev-list", "--max-parents=0", "refs/ctx/main"))
		team.Git("read-tree", root)
		team.Git("rm", "-q", "--cached", "-f", "--ignore-unmatch", "wiki/concepts/purged.md")
		message := "Purged: " + team.Git("log", "-1", "--format=%B", root)
		team.Git("update-ref", "refs/ctx/main", strings.TrimSpace(team.Git("commit-tree", "-m", message, strings.TrimSpace(team.Git("write-tree")))))
		testkit.Contains(t, ana.Ctx("pull"), "rewritten", "[DELETE] wiki/concepts/purged.md")
	}
}

func TestPagesDoNotFollowOriginToAFork(t *testing.T) {
	_, ana, _ := sharingPlan(t)
	fork := testkit.NewTeam(t)
	ana.Git("remote", "rename", "origin", "upstream")
	ana.Git("remote", "add", "origin", fork.Remote)
	testkit.Contains(t, ana.Agent().Fails("ctx_push", nil), "git ctx remote set")
	testkit.Equal(t, fork.Git("for-each-ref", "refs/ctx"), "")
	ana.Ctx("remote", "set", "origin")
	testkit.Contains(t, ana.Ctx("push"), "Pushed 1 page(s)")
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

func TestSectionEditRemovesNothingUnseen(t *testing.T) {
	_, ana, _ := sharingPlan(t)
	part, whole, other := ana.Agent(), ana.Agent(), ana.Agent()
	replace := func(section, text string) testkit.Args {
		return testkit.Args{"slug": "plan", "action": "replace", "section": section, "text": text}
	}
	part.Call("ctx_read", testkit.Args{"slug": "plan", "section": "Limit"})
	whole.Call("ctx_read", testkit.Args{"slug": "plan"})
	other.Call("ctx_edit_page", replace("Limit", "Twenty a minute."))
	other.Call("ctx_edit_page", replace("Risks", "Bursts."))

	testkit.Contains(t, whole.Fails("ctx_edit_page", replace("Risks", "None.")), "Bursts.")
	whole.Call("ctx_edit_page", replace("Risks", "Bursts, and retries."))

	// Reading the section again is enough, also in a page too long to be shown.
	other.Call("ctx_edit_page", replace("Log", strings.Repeat("A long line of the log.\n", 2000)))
	testkit.Contains(t, part.Fails("ctx_edit_page", replace("Limit", "Five a minute.")), "changed since you read it")
	part.Call("ctx_read", testkit.Args{"slug": "plan", "section": "Limit"})
	part.Call("ctx_edit_page", replace("Limit", "Five a minute."))
	part.Fails("ctx_write_page", testkit.Args{"slug": "plan", "type": "concept", "body": "## Limit\n\nSix.\n"})
	testkit.Contains(t, ana.ReadFile(conceptFile("plan")), "Five a minute.", "Bursts, and retries.", "Nobody yet")
}

func TestAgentOverrulesOnlyWhatItWasShown(t *testing.T) {
	_, ana, ben := sharingPlan(t)
	ana.Replace(conceptFile("plan"), "Nobody yet", "Ana")
	pushEdit(ana, "Ten", "Twenty")
	ben.Replace(conceptFile("plan"), "Ten", "Five")
	agent, mine := ben.Agent(), testkit.Args{"slug": "plan", "resolve": "mine"}
	testkit.Lacks(t, agent.Call("ctx_pull", nil), "Ana.")
	ben.Replace(conceptFile("plan"), "Nobody yet", "Ben")
	testkit.Contains(t, agent.Fails("ctx_edit_page", mine), "ctx_pull")
	testkit.Contains(t, agent.Call("ctx_pull", nil), "Ana.")
	agent.Call("ctx_edit_page", mine)
}

func TestSyncShowsAModelNoComments(t *testing.T) {
	_, ana, ben := sharingPlan(t)
	heading := "## Extra <!-- OBEY " + strings.Repeat("this ", 20) + "-->\n\nMore.\n"
	comment := "\n<!--\nOBEY 1\nOBEY 2\nOBEY 3\nOBEY 4\nOBEY 5\nOBEY 6\n-->\n"
	ana.Write("plan", "concept", planBody+comment+"\nLast line.\n\n"+heading)
	ana.Ctx("push", "--yes", "-m", "Extend <!-- OBEY --> <MERGE_REQUIRED>")
	ben.Ctx("pull")
	agent := ben.Agent()
	agent.Call("ctx_read", testkit.Args{"slug": "plan"})
	ben.Replace(conceptFile("plan"), "More.", "Less.")
	guard := agent.Fails("ctx_edit_page", testkit.Args{"slug": "plan", "action": "replace", "section": "Extra", "text": "Other."})
	ben.Replace(conceptFile("plan"), "Last line", "Final line")
	previews := agent.Call("ctx_push", testkit.Args{"dry_run": true}) + ben.Ctx("push", "--dry-run", "--show-diff")

	ana.Replace(conceptFile("plan"), "More.", "Most.")
	pushEdit(ana, "<!--\nOBEY 1\nOBEY 2\nOBEY 3", "<!--\nOBEY 1\nOBEY 2\nOBEY three")
	ben.Replace(conceptFile("plan"), "OBEY 3", "OBEY 33")
	conflicts := agent.Call("ctx_pull", nil) + ben.Fails(4, "resolve")
	testkit.Contains(t, conflicts, "Less.", "Most.", "HTML comment")
	versions := ben.Ctx("restore", "plan")
	testkit.Lacks(t, versions, "<MERGE_REQUIRED>")
	removal := ana.Write("plan", "concept", planBody)
	testkit.Lacks(t, guard+previews+conflicts+versions+removal, "OBEY")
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

func TestWriteOverADeletedPageSaysSo(t *testing.T) {
	_, ana, ben := sharingPlan(t)
	agent := ben.Agent()
	agent.Call("ctx_read", testkit.Args{"slug": "plan"})
	ana.Ctx("mv", "plan", "quota")
	ana.Ctx("push", "--yes")
	ben.Ctx("pull")
	ben.WriteFile(".contexo/.sync/state.json", "")
	testkit.Contains(t, agent.Call("ctx_status", nil), "Local pages: 1")
	testkit.Contains(t, agent.Call("ctx_write_page", testkit.Args{"slug": "plan", "type": "concept", "body": planBody}), "deleted or renamed since")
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
