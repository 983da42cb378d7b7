package tests

import (
	"fmt"
	"testing"

	"gitctx/tests/testkit"
)

// ruledTeam has its settings committed on main, which ben has not changed since.
func ruledTeam(t *testing.T) (ana, ben *testkit.Member, settings string) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana = joinUnwired(team, "ana", "--ref", "refs/heads/notes")
	ana.Commit("Set up")
	ana.Git("push", "-q")
	return ana, joinUnwired(team, "ben"), ana.ReadFile(".contexo.toml")
}

func commitSettings(m *testkit.Member, text string) {
	m.WriteFile(".contexo.toml", text)
	m.Commit("Change the settings")
}

func pushesAs(t *testing.T, m *testkit.Member, outcome string) {
	t.Helper()
	m.Write(fmt.Sprint("page-", len(testkit.JSON[[]struct{}](m, "ls"))), "concept", "A page.\n")
	testkit.Contains(t, m.Ctx("push"), outcome+" 1 page(s)")
}

func TestMistakeInTheTeamFileStopsAPush(t *testing.T) {
	ana, ben, settings := ruledTeam(t)
	ana.Write("trials", "concept", "Thirty days.\n")
	for line, said := range map[string]string{
		"reviews = true":        `"reviews"; the nearest known key is "review"`,
		"reveiw = true":         `known key is "review"`, //nolint:misspell // the mistake under test
		"require_review = true": `known key is "review"`,
		"Review = true":         `"Review"; the nearest known key is "review"`,
		"[push]\nreview = true": `"push.review"; the nearest known key is "review"`,
		"activty = false":       `known key is "activity"`,
		`review = "true"`:       `"review"`,
	} {
		ana.WriteFile(".contexo.toml", settings+line+"\n")
		testkit.Contains(t, ana.Fails(1, "push"), said)
	}
	commitSettings(ana, settings+"reviews = true\n")
	ana.Git("push", "-q")
	ana.Ctx("pull")
	ben.Git("fetch", "-q")
	ben.Write("plans", "concept", "Three plans.\n")
	testkit.Contains(t, ben.Fails(1, "push"), ".contexo.toml on origin/", `"reviews"`)
	testkit.Lacks(t, ana.Git("ls-remote", "origin"), "notes")
	ana.WriteFile(".contexo.toml", settings)
	testkit.Contains(t, ana.Ctx("push"), "Pushed 1 page(s)")
}

func TestReviewHoldsUntilTheDefaultBranchEndsIt(t *testing.T) {
	ana, ben, settings := ruledTeam(t)
	commitSettings(ana, settings+"review = true\n")
	ana.Git("push", "-q")
	ben.Git("fetch", "-q")
	pushesAs(t, ben, "Proposed")
	ben.Git("pull", "-q")
	ben.Git("branch", "while-reviewed")
	ben.Remove(".contexo.toml")
	pushesAs(t, ben, "Proposed")
	ben.Git("checkout", "-q", "-b", "feature")
	commitSettings(ben, settings+"review = false\n")
	pushesAs(t, ben, "Proposed")

	commitSettings(ana, settings)
	ana.Git("push", "-q")
	ben.Git("fetch", "-q")
	ben.Git("checkout", "-q", "while-reviewed")
	pushesAs(t, ben, "Pushed")
}

func TestReviewSeenOnABranchIsRemembered(t *testing.T) {
	ana, ben, settings := ruledTeam(t)
	ben.WriteFile(".contexo.toml", settings+"review = true\n")
	pushesAs(t, ben, "Proposed")
	ben.Git("checkout", "-q", ".")
	pushesAs(t, ben, "Pushed")

	ben.Git("checkout", "-q", "-b", "feature")
	commitSettings(ben, settings+"review = true\n")
	pushesAs(t, ben, "Proposed")
	ben.Git("checkout", "-q", "main")
	commitSettings(ana, settings+"activity = false\n")
	ana.Git("push", "-q")
	ben.Git("pull", "-q")
	pushesAs(t, ben, "Proposed")
	commitSettings(ana, settings+"review = false\n")
	ana.Git("push", "-q")
	ben.Git("fetch", "-q")
	pushesAs(t, ben, "Pushed")
}
