package teamsync

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/sys/files"
)

// reviewRule is `review = true` in force. Once a commit of this clone has shown
// it, it holds on every branch, and only the default branch can turn it off.
type reviewRule struct {
	// Commit had the rule. It is empty for an edit that is not committed, which
	// holds only while it is there.
	Commit string `json:"commit"`
	// OnDefault means that Commit was the default branch's tip.
	OnDefault bool `json:"on_default"`
}

func reviewRulePath(ws *layout.Workspace) string { return ws.LocalPath("review.json") }

// findReviewRule is nil when the team asks for no review. A team file with a
// mistake in it is an error, since the mistake may be that rule.
func findReviewRule(ctx context.Context, ws *layout.Workspace) (*reviewRule, error) {
	here, err := ws.StrictTeam()
	if err != nil {
		return nil, err
	}
	files, err := committedTeamFiles(ctx, ws)
	if err != nil {
		return nil, err
	}
	main := files.main
	if main.Review {
		return &reviewRule{Commit: main.commit, OnDefault: true}, nil
	}
	// On a branch that has the mistake, the work tree is where it is corrected.
	if main.mistake != nil && !here.Review && !isAncestor(ctx, ws, main.commit, "HEAD") {
		return nil, main.mistake
	}
	var seen []reviewRule
	if data, err := os.ReadFile(reviewRulePath(ws)); err == nil {
		var remembered reviewRule
		if json.Unmarshal(data, &remembered) != nil {
			remembered = reviewRule{OnDefault: true}
		}
		seen = append(seen, remembered)
	}
	for _, file := range append(files.others, files.head) {
		if file.Review {
			seen = append(seen, reviewRule{Commit: file.commit})
		}
	}
	for _, rule := range seen {
		if !rule.turnedOffBy(ctx, ws, main) {
			return &rule, nil
		}
	}
	if here.Review && !files.head.Review {
		return &reviewRule{}, nil
	}
	return nil, nil
}

// turnedOffBy reports whether the default branch, which lacks the rule, dropped
// it later than the rule's commit, rather than never having had it.
func (r reviewRule) turnedOffBy(ctx context.Context, ws *layout.Workspace, main teamFile) bool {
	if main.commit == "" || main.mistake != nil {
		return false
	}
	if r.OnDefault {
		return !isAncestor(ctx, ws, main.commit, r.Commit)
	}
	// A commit that is gone cannot be asked about, so then any such change counts.
	changed, _ := ws.Host.Line(ctx, "log", "-1", "--format=%H", "--no-show-signature", "--no-follow", "--full-history", "--ignore-missing",
		`-G^[[:space:]"']*review["']?[[:space:]]*=`, "--end-of-options", main.commit, "^"+r.Commit, "--", layout.TeamFile)
	return changed != ""
}

func isAncestor(ctx context.Context, ws *layout.Workspace, commit, of string) bool {
	_, err := ws.Host.Run(ctx, "merge-base", "--is-ancestor", commit, of)
	return err == nil
}

// remember keeps the rule for branches and work trees that lack it; nil forgets.
func (r *reviewRule) remember(ws *layout.Workspace) error {
	path := reviewRulePath(ws)
	if r == nil || *r == (reviewRule{}) {
		return os.RemoveAll(path)
	}
	data, err := json.Marshal(r)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	return files.Write(path, data, 0o644)
}
