package host

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"

	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/git"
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

// teamFile is the team's settings on one branch of the host.
type teamFile struct {
	Team
	commit  string // empty when there is no such branch
	mistake error
}

// teamFiles is the settings on the default branch as last fetched, on the other
// branches that could be taken for it, and at HEAD.
type teamFiles struct {
	main, head teamFile
	others     []teamFile
}

// remotes names the host's remotes, the given one and origin first.
func (h *Host) remotes(ctx context.Context, first string) (names []string, err error) {
	settings, err := h.Git.Settings(ctx)
	keys := []string{"remote." + first + ".url", "remote.origin.url"}
	for _, s := range settings {
		keys = append(keys, s.Key)
	}
	for _, key := range keys {
		name, isRemote := strings.CutPrefix(key, "remote.")
		if name, isURL := strings.CutSuffix(name, ".url"); isRemote && isURL && settings.Get(key) != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, err
}

// committedTeamFiles asks git once for them all.
func (h *Host) committedTeamFiles(ctx context.Context, remote string) (files teamFiles, err error) {
	remotes, err := h.remotes(ctx, remote)
	if err != nil {
		return files, err
	}
	refs := append(defaultBranches(remotes...), "HEAD")
	var names []string
	for _, ref := range refs {
		names = append(names, ref, ref+":"+TeamFile)
	}
	found := make([]git.Object, len(names))
	// A partial clone may have to fetch the file, and must not wait for a password.
	err = h.Git.WithEnv("GIT_TERMINAL_PROMPT=0").Objects(ctx, names, math.MaxInt, func(i int, o git.Object) error {
		found[i] = o
		return nil
	})
	if err != nil {
		return files, err
	}
	for i, ref := range refs {
		file := teamFile{commit: found[2*i].ID}
		file.Team, file.mistake = parseTeam(TeamFile+" on "+strings.TrimPrefix(ref, "refs/remotes/"), found[2*i+1].Data)
		switch {
		case ref == "HEAD":
			files.head = file
		case files.main.commit == "":
			files.main = file
		default:
			files.others = append(files.others, file)
		}
	}
	return files, nil
}
