//go:build remotes && unix

package tests

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

// repository makes a private repository, to which ana can write and rita can only read.
func (g *gitea) repository(name string, initFlags ...string) (ana, rita *testkit.Member) {
	g.api("POST", "/user/repos", testkit.Args{"name": name, "private": true})
	team := testkit.NewTeam(g.t)
	join := func(member, access string) *testkit.Member {
		g.api("PUT", "/repos/acme/"+name+"/collaborators/"+member, testkit.Args{"permission": access})
		m := team.Clone(member)
		m.Git("remote", "set-url", "origin", g.url+"/acme/"+name+".git")
		m.Git("config", "credential.helper", "!f() { echo username="+member+"; echo password="+httpPassword+"; }; f")
		m.Ctx(append([]string{"init", "--remote", "origin", "--no-hooks"}, initFlags...)...)
		return m
	}
	return join("ana", "write"), join("rita", "read")
}

func TestRemoteOnGitea(t *testing.T) {
	t.Parallel()
	forge := startGitea(t)
	for _, name := range []string{"ana", "rita"} {
		forge.api("POST", "/admin/users", testkit.Args{"username": name, "email": name + "@example.com", "password": httpPassword, "must_change_password": false})
	}
	for name, test := range map[string]func(*testing.T, *gitea){"access, activity and a purge": giteaAccess, "review": giteaReview} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := *forge
			g.t = t
			test(t, &g)
		})
	}
}

func giteaAccess(t *testing.T, g *gitea) {
	ana, rita := g.repository("api")
	ana.Git("push", "-q", "origin", "main")
	ana.Write("trials", "concept", "Seven days.\n")
	ana.Ctx("push")

	pulled := rita.Try("pull")
	testkit.Contains(t, pulled.Stdout, "Pulled 1 page")
	testkit.Equal(t, pulled.Stderr, "")
	rita.Write("stripe", "entity", "Takes payments.\n")
	for _, said := range []string{rita.Fails(1, "push"), rita.Agent().Fails("ctx_push", testkit.Args{"slugs": "stripe"})} {
		testkit.Contains(t, said, "needs write access")
	}
	testkit.Contains(t, rita.Ctx("status"), "Authenticated: yes", "Pages never pushed: 1")

	// With write access, the receipt that was refused goes along with the next.
	g.api("PUT", "/repos/acme/api/collaborators/rita", testkit.Args{"permission": "write"})
	ana.Write("purged", "concept", "What should never have been shared.\n")
	ana.AgentOn(testkit.Host{Name: "codex-mcp-client"}).Call("ctx_push", testkit.Args{"slugs": "purged"})
	rita.Agent().Call("ctx_pull", nil)
	awaitActivity(t, ana, "pull rita claude-code 1", "pull rita ctx-cli 1", "push ana codex-mcp-client 1", "push ana ctx-cli 1")
	testkit.Equal(t, strings.Count(ana.Git("ls-remote", "--heads", "origin"), "\n"), 1)

	onServer := func(args ...string) string {
		return g.run("git", append([]string{"-C", "data/gitea-repositories/acme/api.git"}, args...)...)
	}
	onServer("update-ref", "refs/ctx/main", "refs/ctx/main~")
	onServer("reflog", "expire", "--expire=now", "--all")
	onServer("gc", "--quiet", "--prune=now")
	testkit.Contains(t, rita.Ctx("pull"), "rewritten")
	awaitActivity(t, ana, "pull rita claude-code 1", "pull rita ctx-cli 1", "pull rita ctx-cli 1", "push ana ctx-cli 1")
	testkit.Lacks(t, onServer("cat-file", "--batch-all-objects", "--batch"), "never have been shared")
}

func giteaReview(t *testing.T, g *gitea) {
	const repo = "/repos/acme/notes"
	ana, rita := g.repository("notes", "--ref", "refs/heads/pages")
	ana.Write("billing", "concept", reviewedBody)
	ana.Ctx("push")
	g.api("POST", repo+"/branch_protections", testkit.Args{"rule_name": "pages"})
	ana.Replace(reviewedFile, "Seven", "1")
	testkit.Contains(t, ana.Fails(1, "push", "--yes"), "protected branch", "git ctx push --propose")

	for i, style := range []string{"merge", "squash"} {
		said := ana.Ctx("push", "--propose", "--yes")
		testkit.Contains(t, said, "Ask for a review: "+g.url+"/acme/notes/")
		_, branch, _ := strings.Cut(said, "on the branch ")
		// The author goes on with the very line that is in review.
		ana.Replace(reviewedFile, fmt.Sprint(i+1, " days"), fmt.Sprint(i+2, " days"))

		var request struct{ Number int }
		testkit.Eventually(t, "Gitea opens the pull request", func() bool {
			status, answer := g.try("POST", repo+"/pulls", testkit.Args{"title": "Trials", "base": "pages", "head": strings.Fields(branch)[0]})
			return status == http.StatusCreated && json.Unmarshal([]byte(answer), &request) == nil
		})
		testkit.Eventually(t, "Gitea merges it", func() bool {
			status, _ := g.try("POST", fmt.Sprint(repo, "/pulls/", request.Number, "/merge"), testkit.Args{"Do": style, "delete_branch_after_merge": style == "squash"})
			return status == http.StatusOK
		})
		ana.Ctx("pull")
		status := ana.Ctx("status", "--no-drift")
		testkit.Contains(t, status, "Pages in conflict: 0", "Pages edited locally: 1")
		testkit.Lacks(t, status, "In review")
		testkit.Contains(t, ana.ReadFile(reviewedFile), fmt.Sprint(i+2, " days"))
	}
	rita.Ctx("pull")
	testkit.Contains(t, rita.ReadFile(reviewedFile), "2 days")
}
