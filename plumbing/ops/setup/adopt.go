package setup

import (
	"context"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/files"
)

// earlierState is the state.json of a folder that has no ledger: Contexo's, or
// ours after the store's repository was lost.
type earlierState struct {
	PageCommits map[string]string `json:"page_shas"`
	Removals    []string          `json:"pending_removals"`
	// ours means that a page which the server has since deleted may go here too.
	// Contexo kept such pages, and so do we.
	ours bool
}

func readEarlierState(l *library.Library, ours bool) earlierState {
	state := earlierState{ours: ours}
	if !files.ReadJSON(l.Home.StatePath(), &state) {
		return earlierState{}
	}
	return state
}

// recoverBases starts the ledger from the state, so that a page which is merely
// edited, or merely behind, is no conflict. A commit that the server lacks tells nothing.
func (state earlierState) recoverBases(ctx context.Context, p *source.Source) error {
	byCommit := map[plumbing.Hash][]page.Ref{}
	for path, commit := range state.PageCommits {
		if ref, err := page.ParsePath(path); err == nil && plumbing.IsHash(commit) && (p.HasFile(ref) || slices.Contains(state.Removals, path)) {
			hash := plumbing.NewHash(commit)
			byCommit[hash] = append(byCommit[hash], ref)
		}
	}
	if len(byCommit) == 0 {
		return nil
	}
	tip, err := p.Fetch(ctx)
	if err != nil || tip.IsZero() {
		return err
	}
	_, err = p.UpdateFilesOnly(ctx, func(tx *store.Tx) error {
		current, err := tx.Pages(tip)
		if err != nil || !tx.ID.IsZero() {
			return err
		}
		for commit, refs := range byCommit {
			pages, err := tx.Pages(commit)
			if err != nil {
				continue
			}
			for _, ref := range refs {
				base, err := pages.Blob(ref)
				if theirs, _ := current.Blob(ref); err == nil && !base.IsZero() && (state.ours || !theirs.IsZero()) {
					if tx.SetBase(ref, base); !p.HasFile(ref) {
						_, err = tx.Remove(store.Local{Ref: ref}, page.Ref{})
					}
					if err != nil {
						return err
					}
				}
			}
		}
		return nil
	})
	return err
}
