package tests

import (
	"net/http"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

const (
	reviewedPage = "wiki/concepts/billing.md"
	reviewedFile = ".contexo/" + reviewedPage
	reviewedBody = "## Trials\n\nSeven days.\n\n## Plans\n\nThree plans.\n\n## Taxes\n\nBy country.\n"
)

// review is a team whose pages are on a branch, and a reviewer with plain git.
type review struct {
	team          *testkit.Team
	ana, reviewer *testkit.Member
}

func newReview(t *testing.T) review {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := joinUnwired(team, "ana", "--ref", "refs/heads/notes")
	ana.Write("billing", "concept", reviewedBody)
	ana.Ctx("push")
	reviewer := team.Outsider("reviewer")
	reviewer.Git("clone", "-q", "-b", "notes", team.Remote, ".")
	return review{team, ana, reviewer}
}

func proposePages(m *testkit.Member, flags ...string) (branch string) {
	return testkit.JSON[struct{ Branch string }](m, append([]string{"push", "--propose", "--yes"}, flags...)...).Branch
}

// commitOn changes the page on a branch of the server.
func (r review) commitOn(branch, old, replacement string) {
	r.reviewer.Git("fetch", "-q")
	r.reviewer.Git("checkout", "-q", "--detach", "origin/"+branch)
	r.reviewer.Replace(reviewedPage, old, replacement)
	r.reviewer.Commit("Amend")
	r.reviewer.Git("push", "-q", "origin", "HEAD:"+branch)
}

// merge leaves no trace of the branch in a squash's message, as some hosts do.
func (r review) merge(branch, how string, deleteBranch bool) {
	r.reviewer.Git("fetch", "-q")
	r.reviewer.Git("checkout", "-q", "--detach", "origin/notes")
	r.reviewer.Git("merge", "-q", how, "--no-commit", "origin/"+branch)
	r.reviewer.Commit("Accept")
	r.reviewer.Git("push", "-q", "origin", "HEAD:notes")
	if deleteBranch {
		r.reviewer.Git("push", "-q", "origin", ":"+branch)
	}
}

func TestProposedPagesStayOutOfPushesUntilWithdrawn(t *testing.T) {
	r := newReview(t)
	ana, before := r.ana, r.team.Git("rev-parse", "notes")
	ana.Replace(reviewedFile, "Seven", "Thirty")
	testkit.Contains(t, ana.Ctx("push", "--propose", "--yes"), "About to propose 1 page(s)", "Proposed 1 page(s) on the branch ctx-proposal/billing-")
	testkit.Equal(t, r.team.Git("rev-parse", "notes"), before)
	testkit.Contains(t, ana.Ctx("status"), "Pages edited locally: 0", "In review on ctx-proposal/billing-", reviewedPage)
	testkit.Contains(t, ana.Fails(1, "detach", "--purge"), reviewedPage)

	ana.Write("plans", "concept", "Three plans.\n")
	testkit.Contains(t, ana.Ctx("push"), "Pushed 1 page(s)", "Left out, in review", reviewedPage)
	ana.Ctx("pull", "--full")
	testkit.Contains(t, ana.ReadFile(reviewedFile), "Thirty")
	testkit.Contains(t, ana.Fails(1, "push", "--withdraw", "plans"), "no open proposal")
	ana.Fails(2, "push", "--withdraw", "--dry-run")
	testkit.Contains(t, ana.Ctx("push", "--withdraw", "billing"), "Withdrew ctx-proposal/billing-", reviewedPage)
	testkit.Equal(t, r.team.Git("for-each-ref", "refs/heads/ctx-proposal"), "")

	// A reviewer's commits are not ours to delete.
	branch := proposePages(ana)
	r.commitOn(branch, "Thirty", "Twenty")
	testkit.Contains(t, ana.Ctx("push", "--withdraw"), "not deleted")
	testkit.Contains(t, r.team.Git("show", branch+":"+reviewedPage), "Twenty")

	// Turned down on the host, while someone else edits the page.
	r.team.Git("branch", "-D", proposePages(ana, "-m", "Once more"))
	r.commitOn("notes", "By country", "By region")
	testkit.Contains(t, ana.Ctx("push", "--yes"), "Pushed 1 page(s)")
	testkit.Contains(t, r.team.Git("show", "notes:"+reviewedPage), "Thirty", "By region")
	testkit.Equal(t, ana.In(".contexo").Git("for-each-ref", "refs/ctx/ctx-proposal"), "")
}

func TestMergedProposalArrivesWithoutConflict(t *testing.T) {
	t.Parallel()
	scenarios := map[string]struct {
		meanwhile, afterwards func(r review, branch string)
		want                  []string
		edited                string
	}{
		"as it was": {want: []string{"Thirty days."}, edited: "0"},
		"edited further": {
			meanwhile: func(r review, _ string) { r.ana.Replace(reviewedFile, "Thirty", "Sixty") },
			want:      []string{"Sixty days."}, edited: "1",
		},
		"amended": {
			meanwhile: func(r review, branch string) {
				r.commitOn(branch, "Thirty", "Twenty")
				r.ana.Replace(reviewedFile, "Three", "Four")
			},
			want: []string{"Twenty days.", "Four plans."}, edited: "1",
		},
		"overtaken, then edited again": {
			meanwhile: func(r review, _ string) {
				r.commitOn("notes", "By country", "By region")
				r.ana.Ctx("pull")
			},
			afterwards: func(r review, _ string) {
				r.commitOn("notes", "Thirty", "Ninety")
				r.commitOn("notes", "By region", "By town")
				r.commitOn("notes", "updated: 2", "updated: 3")
			},
			want: []string{"Ninety days.", "By town."}, edited: "0",
		},
	}
	for name, s := range scenarios {
		for _, how := range []string{"--no-ff", "--squash"} {
			t.Run(name+how, func(t *testing.T) {
				r := newReview(t)
				r.ana.Replace(reviewedFile, "Seven", "Thirty")
				branch := proposePages(r.ana)
				if s.meanwhile != nil {
					s.meanwhile(r, branch)
				}
				r.merge(branch, how, s.meanwhile != nil)
				if s.afterwards != nil {
					s.afterwards(r, branch)
				}
				r.ana.Ctx("pull")
				testkit.Contains(t, r.ana.ReadFile(reviewedFile), s.want...)
				status := r.ana.Ctx("status", "--no-drift")
				testkit.Contains(t, status, "Pages in conflict: 0", "Pages edited locally: "+s.edited)
				testkit.Lacks(t, status, "In review")
			})
		}
	}
}

func TestProposalOfNewAndRenamedPagesLosesNothing(t *testing.T) {
	r := newReview(t)
	ana := r.ana
	ana.Ctx("mv", "billing", "invoices")
	ana.Write("refunds", "concept", "Within a week.\n")
	ana.Write("coupons", "concept", "One each.\n")
	branch := proposePages(ana)

	r.reviewer.Git("fetch", "-q")
	r.reviewer.Git("checkout", "-q", branch)
	r.reviewer.Replace("wiki/concepts/refunds.md", "a week", "a month")
	r.reviewer.Remove("wiki/concepts/coupons.md")
	r.reviewer.Commit("Amend")
	r.reviewer.Git("push", "-q")
	r.merge(branch, "--squash", true)

	ana.Ctx("pull")
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/refunds.md"), "a month")
	testkit.Contains(t, ana.Ctx("restore", "refunds"), "kept on this machine")
	testkit.Equal(t, ana.Exists(reviewedFile), false)
	status := ana.Ctx("status")
	testkit.Contains(t, status, "Pages never pushed: 1", "coupons.md", "Pages edited locally: 0", "Pages in conflict: 0")
	testkit.Lacks(t, status, "In review", "billing.md")
}

func TestProposalSurvivesAPullWhileItIsOnItsWay(t *testing.T) {
	r := newReview(t)
	server := r.team.ServeHTTP()
	r.ana.Git("remote", "set-url", "origin", server.Remote)
	r.ana.Replace(reviewedFile, "Seven", "Thirty")
	server.Intercept(func(w http.ResponseWriter, request *http.Request, git http.Handler) {
		if strings.HasSuffix(request.URL.Path, "git-receive-pack") {
			r.ana.Try("pull")
		}
		git.ServeHTTP(w, request)
	})
	branch := proposePages(r.ana)
	r.ana.Ctx("pull")
	testkit.Contains(t, r.ana.Ctx("status"), "In review on "+branch)
}

func TestReviewRuleMakesEveryPushAProposal(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := joinUnwired(team, "ana")
	ana.Write("stripe", "entity", "Takes payments.\n")
	testkit.Contains(t, ana.Fails(1, "push", "--propose"), "needs a branch", "git ctx remote set --ref refs/heads/contexo")
	ana.WriteFile(".contexo.toml", ana.ReadFile(".contexo.toml")+"review = true # agreed in March\n")
	testkit.Contains(t, ana.Agent().Fails("ctx_push", testkit.Args{"slugs": "stripe"}), "asks for review")
	testkit.Equal(t, team.Git("for-each-ref", "refs/ctx"), "")

	ana.Ctx("remote", "set", "--ref", "refs/heads/contexo")
	testkit.Equal(t, ana.ReadFile(".contexo.toml"), "remote = \"origin\"\nref = \"refs/heads/contexo\"\nreview = true # agreed in March\n")
	testkit.Contains(t, ana.Agent().Call("ctx_push", testkit.Args{"slugs": "stripe"}), "Proposed 1 page(s)")
	testkit.Equal(t, team.Git("ls-tree", "contexo"), "")
	branch := strings.TrimSpace(team.Git("for-each-ref", "--format=%(refname)", "refs/heads/ctx-proposal"))
	team.Git("update-ref", "refs/heads/contexo", branch)
	ana.Ctx("pull")
	testkit.Equal(t, ana.Ctx("push"), "Nothing to push\n")

	// Naming the team's remote keeps the team's ref.
	ben := team.Clone("ben")
	ben.WriteFile(".contexo.toml", ana.ReadFile(".contexo.toml"))
	said := ben.Ctx("init", "--remote", "origin", "--no-hooks")
	testkit.Contains(t, said, "refs/heads/contexo", "Pulled 1 page")
	testkit.Lacks(t, said, "Wrote .contexo.toml")
}
