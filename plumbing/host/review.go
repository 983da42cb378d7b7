package host

import (
	"context"
	"encoding/json"
	"os"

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

// RequiresReview reports whether the team wants every push to be a proposal, and
// remembers that for branches and work trees which lack the rule. The pages'
// remote is the first to be asked for its default branch.
func (h *Host) RequiresReview(ctx context.Context, remote string) (bool, error) {
	rule, err := h.findReviewRule(ctx, remote)
	if err != nil {
		return false, err
	}
	if rule == nil || *rule == (reviewRule{}) {
		return rule != nil, os.RemoveAll(h.reviewRulePath())
	}
	return true, files.WriteJSON(h.reviewRulePath(), rule, 0o644)
}

func (h *Host) reviewRulePath() string { return h.LocalPath("review.json") }

// findReviewRule is nil when the team asks for no review. A team file with a
// mistake in it is an error, since the mistake may be that rule.
func (h *Host) findReviewRule(ctx context.Context, remote string) (*reviewRule, error) {
	here, err := h.Team()
	if err != nil {
		return nil, err
	}
	committed, err := h.committedTeamFiles(ctx, remote)
	if err != nil {
		return nil, err
	}
	main := committed.main
	if main.Review {
		return &reviewRule{Commit: main.commit, OnDefault: true}, nil
	}
	// On a branch that has the mistake, the work tree is where it is corrected.
	if main.mistake != nil && !here.Review && !h.Git.IsAncestor(ctx, main.commit, "HEAD") {
		return nil, main.mistake
	}
	var seen []reviewRule
	if data, err := os.ReadFile(h.reviewRulePath()); err == nil {
		var remembered reviewRule
		if json.Unmarshal(data, &remembered) != nil {
			remembered = reviewRule{OnDefault: true}
		}
		seen = append(seen, remembered)
	}
	for _, file := range append(committed.others, committed.head) {
		if file.Review {
			seen = append(seen, reviewRule{Commit: file.commit})
		}
	}
	for _, rule := range seen {
		if !rule.turnedOffBy(ctx, h, main) {
			return &rule, nil
		}
	}
	if here.Review && !committed.head.Review {
		return &reviewRule{}, nil
	}
	return nil, nil
}

// turnedOffBy reports whether the default branch, which lacks the rule, dropped
// it later than the rule's commit, rather than never having had it.
func (r reviewRule) turnedOffBy(ctx context.Context, h *Host, main teamFile) bool {
	if main.commit == "" || main.mistake != nil {
		return false
	}
	if r.OnDefault {
		return !h.Git.IsAncestor(ctx, main.commit, r.Commit)
	}
	// A commit that is gone cannot be asked about, so then any such change counts.
	changed, _ := h.Git.Line(ctx, "log", "-1", "--format=%H", "--no-show-signature", "--no-follow", "--full-history", "--ignore-missing",
		`-G^[[:space:]"']*review["']?[[:space:]]*=`, "--end-of-options", main.commit, "^"+r.Commit, "--", TeamFile)
	return changed != ""
}
