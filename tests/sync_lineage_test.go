package tests

import (
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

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

func TestNewcomerWhoStartsAVanishedRefDeletesNothing(t *testing.T) {
	team, ana, _ := sharingPlan(t)
	team.Git("update-ref", "-d", "refs/ctx/main")
	cy := joinUnwired(team, "cy")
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
