package tests

import (
	"testing"

	"gitctx/tests/testkit"
)

func TestResolvingARenamedPageKeepsTheirOtherSections(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	cy := joinUnwired(team, "cy")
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

func TestEditFollowsTheTeamsRenamesIntoAConflict(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	ana.Replace(conceptFile("plan"), "Ten", "Twenty")
	for _, names := range [][2]string{{"plan", "budget"}, {"budget", "quota"}} {
		ana.Ctx("mv", names[0], names[1])
		ana.Ctx("push", "--yes")
	}
	ben.Ctx("background", "add-new")
	ben.Replace(conceptFile("plan"), "Ten", "Five")
	ben.Replace(conceptFile("plan"), "Nobody yet", "Ben")
	testkit.Contains(t, ben.Fails(3, "pull"), "quota.md")
	ben.Ctx("resolve", "quota", "--theirs")
	ben.Ctx("push", "--yes")
	testkit.Equal(t, team.Git("ls-tree", "-r", "--name-only", "refs/ctx/main"), "wiki/concepts/quota.md\n")
	testkit.Contains(t, serverPage(team, "quota"), "slug: quota", "Twenty", "Ben.")
}

func TestPagesCreatedTogetherAreNotTakenForOneAnother(t *testing.T) {
	_, ana, ben := sharingPlan(t)
	ana.WriteFile(conceptFile("deleted"), "## Shared\n\nText.\n\n## Own\n\nOne.\n")
	ana.WriteFile(conceptFile("renamed"), "## Shared\n\nText.\n\n## Own\n\nTwo.\n")
	ana.Ctx("push")
	ben.Ctx("pull")
	ana.Ctx("rm", "deleted")
	ana.Ctx("mv", "renamed", "other")
	ana.Ctx("push", "--yes")
	ben.Replace(conceptFile("deleted"), "Text.", "Ben's text.")
	ben.Fails(3, "pull")
	testkit.Lacks(t, ben.ReadFile(conceptFile("other")), "Ben's text.")
}
