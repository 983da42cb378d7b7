package tests

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

const planBody = "## Limit\n\nTen a minute.\n\n## Owner\n\nNobody yet.\n\n## Notes\n\n- first\n"

// sharingPlan is two people who both have the page "plan".
func sharingPlan(t *testing.T) (team *testkit.Team, ana, ben *testkit.Member) {
	t.Helper()
	t.Parallel()
	team = testkit.NewTeam(t)
	ana = joinUnwired(team, "ana")
	ana.Write("plan", "concept", planBody)
	ana.Ctx("push")
	return team, ana, joinUnwired(team, "ben")
}

func pushEdit(m *testkit.Member, old, replacement string) {
	m.Replace(conceptFile("plan"), old, replacement)
	m.Ctx("push", "--yes")
}

type syncState struct {
	LastPull string            `json:"last_pull_sha"`
	Pages    map[string]string `json:"page_shas"`
}

func stateOf(t *testing.T, m *testkit.Member) syncState {
	t.Helper()
	var state syncState
	if err := json.Unmarshal([]byte(m.ReadFile(".contexo/.sync/state.json")), &state); err != nil {
		t.Fatal(err)
	}
	return state
}

func TestStateNamesEachPagesBase(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	first := tipOf(team)
	testkit.Equal(t, stateOf(t, ana).LastPull, "")
	ana.Write("other", "concept", "Other.")
	ana.Ctx("push")
	second := tipOf(team)
	pushEdit(ana, "Ten", "Twenty")
	ben.Replace(conceptFile("plan"), "Ten", "Five")
	ben.Fails(3, "pull")

	for _, damage := range []string{"", "{}", `{"page_shas":{"wiki/concepts/plan.md":"` + second + `"}}`} {
		state := stateOf(t, ben)
		testkit.Equal(t, state.LastPull, tipOf(team))
		testkit.Equal(t, state.Pages["wiki/concepts/plan.md"], first)
		testkit.Equal(t, state.Pages["wiki/concepts/other.md"], second)
		ben.WriteFile(".contexo/.sync/state.json", damage)
		testkit.Contains(t, ben.Ctx("status"), "Pages in conflict: 1")
	}
	ben.Ctx("resolve", "plan", "--theirs")
	testkit.Equal(t, stateOf(t, ben).Pages["wiki/concepts/plan.md"], tipOf(team))
}

func TestPullKeepsAnEditMadeAfterAPush(t *testing.T) {
	_, ana, _ := sharingPlan(t)
	for _, next := range [][2]string{{"Ten", "Twenty"}, {"Twenty", "Thirty"}} {
		ana.Replace(conceptFile("plan"), next[0], next[1])
		testkit.Contains(t, ana.Ctx("pull", "--full"), "Already up to date")
		testkit.Contains(t, ana.ReadFile(conceptFile("plan")), next[1])
		ana.Ctx("background", "add-new")
		testkit.Contains(t, ana.Ctx("push", "--yes"), "Pushed 1 page(s)")
	}
}

func TestConflictStaysUntilResolvedAndKeepsTheirOtherSections(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	ana.Replace(conceptFile("plan"), "Nobody yet", "Ana")
	pushEdit(ana, "Ten", "Twenty")
	ben.Replace(conceptFile("plan"), "Ten", "Five")
	ben.Write("other", "concept", "Other.")
	mine, before := ben.ReadFile(conceptFile("plan")), tipOf(team)

	ben.Fails(3, "push", "--yes")
	testkit.Equal(t, tipOf(team), before)
	testkit.Contains(t, ben.Fails(3, "push", "--yes"), "Pushed 1 page(s)", "plan")
	ben.Remove(".contexo/.sync")
	ben.Fails(3, "push", "--yes")
	testkit.Contains(t, serverPage(team, "plan"), "Twenty")
	testkit.Equal(t, ben.ReadFile(conceptFile("plan")), mine)

	ben.Ctx("resolve", "plan", "--mine")
	ben.Ctx("push", "--yes")
	testkit.Contains(t, serverPage(team, "plan"), "Five a minute", "Ana.")
}

func TestTwoNewPagesWithOneSlugConflict(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	for _, m := range []*testkit.Member{ana, ben} {
		m.Write("queue", "concept", m.Name+"'s view.")
		m.Write("agreed", "concept", "The same words.")
	}
	ana.Ctx("push")
	ben.Fails(3, "push", "--yes")
	testkit.Contains(t, ben.Ctx("status"), "Pages in conflict: 1")
	testkit.Contains(t, serverPage(team, "queue"), "ana's view.")
	ben.Ctx("resolve", "queue", "--theirs")
	testkit.Contains(t, ben.Git("-C", ".contexo", "grep", "view", "refs/ctx/local/undo"), "ben's view.")
}

func TestDeletionsTravelButMissingFilesDoNot(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	ben.Remove(conceptFile("plan"))
	testkit.Contains(t, ben.Try("push", "--yes").Output(), "Nothing to push", "plan.md")
	testkit.Contains(t, serverPage(team, "plan"), "Ten")
	ben.Ctx("pull", "--full")
	ben.Ctx("rm", "plan")
	ben.Ctx("push", "--yes")
	testkit.Contains(t, ana.Ctx("pull"), "Pulled 1 page(s)")
	testkit.Equal(t, ana.Exists(conceptFile("plan")), false)
	ana.Ctx("restore", "plan")
	testkit.Contains(t, ana.ReadFile(conceptFile("plan")), planBody)
}

func TestEditFollowsARenameOnEitherSide(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	ana.Ctx("mv", "plan", "quota")
	pushEdit(ben, "Ten", "Twenty")
	ana.Ctx("push", "--yes")
	ben.Replace(conceptFile("plan"), "Nobody yet", "Ben")
	ben.Ctx("push", "--yes")
	testkit.Equal(t, team.Git("ls-tree", "-r", "--name-only", "refs/ctx/main"), "wiki/concepts/quota.md\n")
	testkit.Contains(t, serverPage(team, "quota"), "slug: quota", "Twenty", "Ben.")
}

func TestOneRenameMadeOnBothSidesMerges(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	ana.Replace(conceptFile("plan"), "Ten", "Twenty")
	ben.Replace(conceptFile("plan"), "Nobody yet", "Ben")
	for _, m := range []*testkit.Member{ana, ben} {
		m.Ctx("mv", "plan", "quota")
		m.Ctx("push", "--yes")
	}
	testkit.Equal(t, team.Git("ls-tree", "-r", "--name-only", "refs/ctx/main"), "wiki/concepts/quota.md\n")
	testkit.Contains(t, serverPage(team, "quota"), "Twenty", "Ben.")
}

func TestOneRenameOnBothSidesMergesWhenTheOldNameIsReused(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	ana.Replace(conceptFile("plan"), "Ten", "Twenty")
	ben.Replace(conceptFile("plan"), "Nobody yet", "Ben")
	ana.Ctx("mv", "plan", "quota")
	ben.Ctx("mv", "plan", "quota")
	ana.Write("plan", "concept", "Another page.")
	ana.Ctx("push", "--yes")
	ben.Fails(3, "pull")
	ben.Ctx("resolve", "plan", "--theirs")
	ben.Ctx("push", "--yes")
	testkit.Contains(t, serverPage(team, "quota"), "Twenty", "Ben.")
	testkit.Contains(t, serverPage(team, "plan"), "Another page.")
}

func TestOneRenameOnBothSidesMergesWhenWeReusedTheOldName(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	ana.Replace(conceptFile("plan"), "Ten", "Twenty")
	ben.Replace(conceptFile("plan"), "Nobody yet", "Ben")
	ana.Ctx("mv", "plan", "quota")
	ben.Ctx("mv", "plan", "quota")
	ben.Write("plan", "concept", "Another page.")
	ana.Ctx("push", "--yes")
	ben.Ctx("push", "--yes")
	testkit.Contains(t, serverPage(team, "quota"), "Twenty", "Ben.")
	testkit.Contains(t, serverPage(team, "plan"), "Another page.")
}

func TestBackgroundWorkOnlyAddsFiles(t *testing.T) {
	_, ana, ben := sharingPlan(t)
	before := ben.ReadFile(conceptFile("plan"))
	ana.Write("other", "concept", "Other.")
	pushEdit(ana, "Ten", "Twenty")
	ben.Ctx("background", "add-new")
	testkit.Equal(t, ben.ReadFile(conceptFile("plan")), before)
	testkit.Contains(t, ben.ReadFile(conceptFile("other")), "Other.")
	testkit.Contains(t, ben.Ctx("status"), "Pages drifted on server: 1", "Pages edited locally: 0")
	ben.Ctx("pull")
	testkit.Contains(t, ben.ReadFile(conceptFile("plan")), "Twenty")
}

func TestRewrittenHistoryIsFollowedAndNeverPushedBack(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	clean := tipOf(team)
	ana.Write("purged", "concept", "Regretted.")
	pushEdit(ana, "Ten", "Regretted")
	purged := tipOf(team)
	ben.Ctx("pull")
	ben.Replace(conceptFile("plan"), "Nobody yet", "Ben")
	team.Git("update-ref", "refs/ctx/main", clean)

	testkit.Contains(t, ben.Try("pull").Output(), "rewritten")
	testkit.Equal(t, ben.Exists(conceptFile("purged")), false)
	ben.Ctx("push", "--yes")
	ana.Ctx("push", "--yes")
	testkit.Contains(t, serverPage(team, "plan"), "Ben.")
	testkit.Lacks(t, team.Git("log", "-p", "refs/ctx/main"), "Regretted", purged)

	ben.Ctx("restore", "purged")
	testkit.Contains(t, ben.ReadFile(conceptFile("purged")), "Regretted.")
	ana.Ctx("restore", "purged", "--forget")
	ana.Ctx("restore", "plan", "--forget")
	testkit.Lacks(t, ana.Git("-C", ".contexo", "cat-file", "--batch-all-objects", "--batch"), "Regretted")
}

func TestVanishedRefDeletesNothing(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	ana.Write("later", "concept", "Ben never pulled this.")
	pushEdit(ana, "Ten", "Twenty")
	team.Git("update-ref", "-d", "refs/ctx/main")
	testkit.Contains(t, ben.Try("pull").Output(), "--recreate")
	testkit.Contains(t, ben.Fails(1, "push", "--yes"), "--recreate")
	testkit.Contains(t, ben.Fails(1, "push", "--dry-run"), "--recreate")
	testkit.Contains(t, ben.Ctx("push", "--dry-run", "--recreate"), "all the pages")
	testkit.Contains(t, ben.Ctx("push", "--yes", "--recreate"), "Pushed 1 page(s)")

	// What the new ref lacks becomes unpushed work again.
	ana.Ctx("pull")
	testkit.Contains(t, ana.Ctx("status"), "Pages never pushed: 1", "Pages edited locally: 1", "Pages in conflict: 0")
	ana.Ctx("push", "--yes")
	ben.Ctx("pull")
	testkit.Contains(t, ben.ReadFile(conceptFile("plan")), "Twenty")
	testkit.Contains(t, ben.ReadFile(conceptFile("later")), "never pulled")
}

func TestRemoteSetDeletesNothing(t *testing.T) {
	team, ana, _ := sharingPlan(t)
	other := testkit.NewTeam(t)
	cy := joinUnwired(other, "cy")
	for slug, body := range map[string]string{"plan": planBody, "clash": "Cy's.", "theirs": "Only there."} {
		cy.Write(slug, "concept", body)
	}
	cy.WriteFile(conceptFile("plan"), ana.ReadFile(conceptFile("plan")))
	cy.Ctx("push")
	ana.Write("clash", "concept", "Ana's.")
	ana.Write("ours", "concept", "Only here.")
	ana.Ctx("push")
	before, pages := tipOf(other), pagesOf(ana)

	ana.Try("remote", "set", other.Remote)
	testkit.Equal(t, tipOf(other), before)
	ana.Fails(3, "pull")
	for slug, text := range pages {
		testkit.Equal(t, ana.ReadFile(conceptFile(slug)), text)
	}
	testkit.Contains(t, ana.Fails(3, "push", "--yes"), "[NEW]   wiki/concepts/ours.md", "clash")
	testkit.Contains(t, serverPage(other, "theirs"), "Only there.")
	testkit.Lacks(t, other.Git("rev-list", "refs/ctx/main"), tipOf(team))
}

func TestOldCommitsGoOnlyWithHistory(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	pushEdit(ana, "Ten", "Twenty")
	ben.Ctx("pull")
	fresh, whole := testkit.NewTeam(t), testkit.NewTeam(t)
	ana.Ctx("remote", "set", fresh.Remote)
	testkit.Contains(t, ana.Ctx("status"), "Pages never pushed: 1")
	testkit.Contains(t, ana.Ctx("push"), "[NEW]")
	testkit.Equal(t, fresh.Git("rev-list", "--count", "refs/ctx/main"), "1\n")

	ben.Ctx("remote", "set", whole.Remote)
	testkit.Contains(t, ben.Ctx("push", "--with-history", "--dry-run"), "all the pages")
	ben.Ctx("push", "--with-history", "--yes")
	testkit.Equal(t, tipOf(whole), tipOf(team))
	testkit.Contains(t, ben.Fails(1, "push", "--with-history"), "empty remote")
}

func TestHookOfALinkedWorktreeLeavesTheHostAlone(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	pushEdit(ben, "Ten", "Twenty")
	ana.Git("worktree", "add", "-q", "../linked")
	hook := ana.Path(".git/hooks/pre-commit")
	ana.WriteFile(hook, "#!/bin/sh\nset -e\necho Hooked. | git ctx write hooked --type concept\ngit ctx push --yes\n")
	if err := os.Chmod(hook, 0o755); err != nil {
		t.Fatal(err)
	}
	index := ana.ReadFile(filepath.Join(".git", "index"))
	linked := ana.In("../linked")
	linked.WriteFile("code.go", "package code\n")
	linked.Commit("Add code")

	testkit.Equal(t, linked.Git("ls-tree", "-r", "--name-only", "HEAD"), "README.md\ncode.go\n")
	testkit.Equal(t, linked.Git("status", "--porcelain"), "")
	testkit.Equal(t, ana.ReadFile(filepath.Join(".git", "index")), index)
	testkit.Equal(t, ana.Git("for-each-ref", "refs/ctx"), "")
	testkit.Contains(t, ana.ReadFile(conceptFile("plan")), "Twenty")
	testkit.Contains(t, serverPage(team, "hooked"), "Hooked.")
}

func TestACommitHasOneTimeInEveryReport(t *testing.T) {
	_, ana, ben := sharingPlan(t)
	ana.Write("note", "concept", "Ana's.\n")
	ben.Write("note", "concept", "Ben's.\n")
	ana.Ctx("push")
	ben.Try("pull")
	// At any hour, one of these zones has another date than UTC.
	for _, zone := range []string{"Etc/GMT-14", "Etc/GMT+12"} {
		away := ben.WithEnv("TZ=" + zone)
		latest := strings.Fields(away.Ctx("log"))
		commit, day, minute := latest[0], latest[1], latest[2]
		text, _ := away.Agent().Try("ctx_pull", nil)
		testkit.Contains(t, text, "on the server by ana, "+day+" "+minute)
		testkit.Contains(t, away.Ctx("show", "note@HEAD"), "past version: "+commit+" of "+day)
	}
}
