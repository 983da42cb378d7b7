package anchor_test

import (
	"strings"
	"testing"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/page"
)

const overrides = "package main\n\nvar overrides = map[string]int{}\n\nfunc override(name string) int { return overrides[name] }\n"

// onBranch pins code that the branch "feature" leaves alone, and returns to main, which has gone on.
func onBranch(t *testing.T) (repo, []page.Anchor) {
	r := newRepo(t)
	r.git("switch", "-c", "feature")
	r.write("main.go", overrides)
	r.commit("Add overrides")
	anchors := r.pin(refs[0])
	r.expectMerged(anchors, true)
	r.git("switch", "main")
	r.write("README", "Shop\n")
	r.commit("Go on")
	if v := r.expectMerged(anchors, false); v.Branch != "feature" {
		t.Fatalf("the branch is %q", v.Branch)
	}
	return r, anchors
}

func (r repo) expectMerged(anchors []page.Anchor, want bool) anchor.Verdict {
	r.Helper()
	v := r.expect(anchors, "fresh")[0]
	if v.Unmerged == want {
		r.Fatalf("merged is not %v: %+v", want, v)
	}
	return v
}

func (r repo) squash() {
	r.git("merge", "--squash", "feature")
	r.commit("Squashed")
}

func (r repo) extendFeature(name, text string) {
	r.git("switch", "feature")
	r.write(name, text)
	r.commit("More")
	r.git("switch", "main")
}

func TestAPageFromABranchSaysSoUntilItIsMerged(t *testing.T) {
	const rewritten = "package main\n\ntype Overrides struct{}\n"
	for name, arrive := range map[string]func(repo){
		"merge":  func(r repo) { r.git("merge", "--no-edit", "feature") },
		"rebase": func(r repo) { r.git("rebase", "main", "feature"); r.git("switch", "main"); r.git("merge", "feature") },
		"squash": repo.squash,
		"squash into an edited file": func(r repo) {
			r.write("main.go", "// Shop.\n"+overrides)
			r.commit("Squashed")
		},
		"squash, then deleted code":       func(r repo) { r.squash(); r.git("rm", "main.go"); r.commit("Drop") },
		"rewritten, then squashed":        func(r repo) { r.extendFeature("main.go", rewritten); r.squash() },
		"rewritten, squashed and deleted": func(r repo) { r.extendFeature("main.go", rewritten); r.squash(); r.git("branch", "-D", "feature") },
	} {
		t.Run(name, func(t *testing.T) {
			r, anchors := onBranch(t)
			r.git("branch", "before")
			arrive(r)
			r.expectMerged(anchors, true)
			r.shallowClone().expectMerged(anchors, true)
			if name == "merge" || name == "squash" {
				r.git("switch", "before")
				r.expectMerged(anchors, false)
			}
		})
	}
}

func TestABranchStaysUnmerged(t *testing.T) {
	for name, meanwhile := range map[string]func(repo){
		"main edits the same file": func(r repo) { r.write("main.go", "package main\n\nfunc other() {}\n"); r.commit("Other") },
		"it is only rebased":       func(r repo) { r.git("rebase", "main", "feature"); r.git("switch", "main") },
		"one commit is picked":     func(r repo) { r.extendFeature("fix.go", "package fix\n"); r.git("cherry-pick", "feature") },
	} {
		t.Run(name, func(t *testing.T) {
			r, anchors := onBranch(t)
			meanwhile(r)
			r.expectMerged(anchors, false)
		})
	}
}

func TestAFetchShowsThatAPageIsFromABranch(t *testing.T) {
	r, anchors := onBranch(t)
	r.git("config", "uploadpack.allowFilter", "true")
	clone := emptyRepo(t)
	clone.git("clone", "--single-branch", "--filter=blob:none", "file://"+r.h.Root, ".")
	clone.expectMerged(anchors, true)
	clone.git("fetch", "origin", "feature:refs/remotes/origin/feature")
	clone.expectMerged(anchors, false)
}

func TestCodeAmendedBeforeASquashIsChanged(t *testing.T) {
	r, _ := onBranch(t)
	r.extendFeature(file, edited)
	r.git("switch", "feature")
	anchors := r.pin(refs[0])
	r.extendFeature(file, strings.Replace(billing, "14", "21", 1))
	r.expect(anchors, "unmerged")
	r.squash()
	r.expect(anchors, "changed")
}
