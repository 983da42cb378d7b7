package host_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"gitctx/plumbing/host"
	wb "gitctx/tests/workbench"
)

func TestEveryWorkTreeFindsTheSameStore(t *testing.T) {
	team := wb.NewTeam(t)
	ana, linked := team.Join("ana"), filepath.Join(team.Dir, "linked")
	wb.Must(ana.Host.Git.Run(t.Context(), "worktree", "add", "-q", linked))
	ana.WriteFile("deep/down/file", "")
	root := ana.Host.Root
	for dir, top := range map[string]string{filepath.Join(root, "deep", "down"): root, filepath.Join(root, ".contexo", "wiki"): root, linked: linked} {
		h := wb.Must(host.Find(dir))
		wb.Same(t, h.Root, top)
		wb.Same(t, h.PagesDir(), filepath.Join(root, ".contexo"))
		wb.Same(t, h.StoreDir(), filepath.Join(root, ".git", "contexo"))
	}
	for _, dir := range []string{team.Dir, filepath.Join(root, "missing")} {
		_, err := host.Find(dir)
		wb.Same(t, errors.Is(err, host.ErrNoRepository), "true")
	}
}

func TestChangesOfABranchAndOfACommit(t *testing.T) {
	ana, ctx := wb.NewTeam(t).Clone("ana"), t.Context()
	wb.Must(ana.Host.Git.Run(ctx, "switch", "-q", "-c", "topic"))
	for _, name := range []string{"first.go", "naïve name.go"} {
		ana.WriteFile(name, name)
		ana.Commit("Add " + name)
	}
	ana.WriteFile("trial.go", "uncommitted")
	wb.Same(t, strings.Join(wb.Must(ana.Host.Changes(ctx, host.Branch)), ", "), "first.go, naïve name.go, trial.go")
	wb.Same(t, wb.Must(ana.Host.Changes(ctx, host.LastCommit)), "[naïve name.go]")
}

func TestTeamSettingsErrOnTheSafeSide(t *testing.T) {
	ana := wb.NewTeam(t).Clone("ana")
	for text, receipts := range map[string]string{"": "true", "activity = false": "false", "activty = true": "false", "activity = ": "false"} {
		ana.WriteFile(host.TeamFile, text)
		wb.Same(t, ana.Host.AllowsReceipts(), receipts)
	}
	ana.WriteFile(host.TeamFile, "revew = true")
	_, err := ana.Host.RequiresReview(t.Context(), "origin")
	wb.Refused(t, err, `the nearest known key is "review"`)

	ana.WriteFile(host.TeamFile, "review = true")
	ana.Commit("Ask for review")
	ana.WriteFile(host.TeamFile, "review = false")
	wb.Same(t, wb.Must(ana.Host.RequiresReview(t.Context(), "origin")), "true")
}
