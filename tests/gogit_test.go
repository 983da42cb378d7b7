package tests

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing/object"

	"gitctx/tests/testkit"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// assertGoGitSeesTheServer checks HEAD, its history, its tree and the index.
func assertGoGitSeesTheServer(t *testing.T, team *testkit.Team, m *testkit.Member, paths string) {
	t.Helper()
	repo := must(git.PlainOpen(m.Path(".contexo")))(t)
	head := must(repo.Head())(t).Hash()
	testkit.Equal(t, head.String(), tipOf(team))

	var history string
	must(0, must(repo.Log(&git.LogOptions{From: head}))(t).ForEach(func(c *object.Commit) error {
		history += c.Hash.String() + "\n"
		return nil
	}))(t)
	testkit.Equal(t, history, team.Git("rev-list", "refs/ctx/main"))

	inTree, inIndex := map[string]string{}, map[string]string{}
	must(0, must(must(repo.CommitObject(head))(t).Files())(t).ForEach(func(file *object.File) error {
		inTree[file.Name] = file.Hash.String()
		testkit.Equal(t, must(file.Contents())(t), team.Git("show", "refs/ctx/main:"+file.Name))
		return nil
	}))(t)
	for _, entry := range must(repo.Storer.Index())(t).Entries {
		inIndex[entry.Name] = entry.Hash.String()
	}
	testkit.Equal(t, strings.Join(slices.Sorted(maps.Keys(inTree)), " "), paths)
	if !maps.Equal(inIndex, inTree) {
		t.Fatalf("the index has %v, and the tree %v", inIndex, inTree)
	}
}

func TestGoGitOpensTheStoreAtEveryStage(t *testing.T) {
	team, ana, ben := sharingPlan(t)
	assertGoGitSeesTheServer(t, team, ana, "wiki/concepts/plan.md")

	const both = "wiki/concepts/plan.md wiki/entities/queue.md"
	ben.Write("queue", "entity", "The queue.\n")
	ben.Ctx("push")
	ana.Write("unpushed", "concept", "Only here.\n")
	ana.Ctx("pull")
	assertGoGitSeesTheServer(t, team, ana, both)

	pushEdit(ben, "Ten", "Twenty")
	ana.Replace(conceptFile("plan"), "Ten", "Five")
	ana.Fails(3, "pull")
	assertGoGitSeesTheServer(t, team, ana, both)

	ana.Git("-C", ".contexo", "gc", "--quiet", "--prune=now")
	assertGoGitSeesTheServer(t, team, ana, both)

	ana.Ctx("resolve", "plan", "--mine")
	ana.Ctx("rm", "queue")
	ana.Ctx("push", "--yes")
	ana.Ctx("background", "pack")
	assertGoGitSeesTheServer(t, team, ana, "wiki/concepts/plan.md wiki/concepts/unpushed.md")
}
