package teamsync

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/lists"
)

// copyOfBranch is the local ref that exists while the server has the branch.
func copyOfBranch(branch string) string { return "refs/ctx/" + branch }

// mirrorOf is a pattern, which unlike a name may match nothing.
func mirrorOf(branch string) string {
	return "+" + branchPrefix + branch + "*:" + copyOfBranch(branch) + "*"
}

// fetchWithProposals fetches the tip and, over the same connection, learns which
// of our proposals have lost their branch.
func fetchWithProposals(ctx context.Context, server *remote.Remote, view *store.View) (tip plumbing.Hash, closed []store.Proposed, err error) {
	proposals := proposalsOf(view)
	mirrors := lists.Map(proposals, func(proposal Proposal) string { return mirrorOf(proposal.Branch) })
	if tip, err = server.Fetch(ctx, mirrors...); err != nil || tip.IsZero() {
		return tip, nil, err
	}
	for _, proposal := range proposals {
		if commit, err := view.Ref(copyOfBranch(proposal.Branch)); err != nil {
			return tip, nil, err
		} else if commit.IsZero() {
			closed = append(closed, view.Proposal(proposal.Pages[0]))
		}
	}
	return tip, closed, nil
}

// settleProposals runs before the head moves to tip. A proposed page that the
// server has taken in is based on what we proposed, so that a reviewer's changes
// and our later ones merge like any others. The pages that a finished proposal
// did not bring in are unpushed work again.
func settleProposals(ctx context.Context, p *source.Source, tx *store.Tx, tip plumbing.Hash, closed []store.Proposed) error {
	if len(tx.Proposals()) == 0 {
		return nil
	}
	server, err := tx.Pages(tip)
	if err != nil {
		return err
	}
	var finished []store.RefUpdate
	for _, proposal := range proposalsOf(tx.View) {
		// The record differs if the branch was created after we looked for it.
		record := tx.Proposal(proposal.Pages[0])
		withdrawn := slices.Contains(closed, record)
		// Only a merge commit or a fast-forward keeps our commit.
		merged, err := tx.ContainsSince(tip, record.Commit, tx.Head())
		if err != nil {
			return err
		}
		open := 0
		for _, ref := range proposal.Pages {
			arrived, err := hasArrived(ctx, p, tx, server, tip, ref, merged)
			if err == nil && arrived {
				err = creditProposed(p, tx, ref)
			}
			if err != nil {
				return err
			}
			if arrived || merged || withdrawn {
				tx.EndProposal(ref)
			} else {
				open++
			}
		}
		if open == 0 {
			finished = append(finished, store.RefUpdate{Name: copyOfBranch(proposal.Branch)})
		}
	}
	if len(finished) == 0 {
		return nil
	}
	return p.Store.SetRefs(ctx, finished...)
}

// hasArrived reports whether the server's page now stems from the proposed one.
func hasArrived(ctx context.Context, p *source.Source, tx *store.Tx, server *store.Pages, tip plumbing.Hash, ref page.Ref, merged bool) (bool, error) {
	proposed := tx.Proposal(ref)
	theirs, err := server.Blob(ref)
	if err != nil || theirs == proposed.Blob {
		return err == nil, err
	}
	if known, err := tx.HeadPages().Blob(ref); err != nil || theirs == known {
		return false, err
	}
	if merged || stemsFrom(tx.View, ref, theirs, proposed) {
		return true, nil
	}
	// A squash may lie under later edits.
	head, known, err := p.History.Find(ctx, tip, tx.Head())
	if err != nil || !known {
		return false, err
	}
	versions, err := p.History.Of(ctx, tip, ref, 0)
	for _, version := range versions {
		if version.Seq > head.Seq && version.Ref == ref && stemsFrom(tx.View, ref, version.Blob, proposed) {
			return true, nil
		}
	}
	return false, err
}

// stemsFrom recognises a squashed proposal by its content. A reviewer who amends
// the text leaves the time stamps, which no independent edit would share.
func stemsFrom(view *store.View, ref page.Ref, version plumbing.Hash, proposed store.Proposed) bool {
	if version == proposed.Blob {
		return true
	}
	base, baseErr := view.Page(ref, proposed.Base)
	ours, oursErr := view.Page(ref, proposed.Blob)
	theirs, theirsErr := view.Page(ref, version)
	switch {
	case errors.Join(baseErr, oursErr, theirsErr) != nil || ours == nil || theirs == nil:
		return false
	case base == nil:
		return theirs.Created.Equal(ours.Created) && theirs.Author == ours.Author
	case theirs.Updated.Equal(ours.Updated) && !ours.Updated.Equal(base.Updated):
		return true
	}
	both := merge.Pages(base, ours, theirs, merge.Mine)
	return len(both.Conflicts) == 0 && page.Same(ref, both.Page.Bytes(), theirs.Bytes())
}

// creditProposed makes the proposed version the page's base.
func creditProposed(p *source.Source, tx *store.Tx, ref page.Ref) error {
	proposed := tx.Proposal(ref)
	old, err := tx.Entry(ref)
	if err != nil || !old.Removed && !p.HasFile(ref) {
		// With no file and no rm, the server's version simply comes in.
		return err
	}
	base := proposed.Blob
	if old.Base != proposed.Base && !base.IsZero() {
		// The file has taken in others' edits while the proposal waited.
		ours, err := tx.Blob(proposed.Blob)
		if err != nil {
			return err
		}
		both, err := source.MergeCleanly(tx.View, ref, proposed.Base, ours, old.Base)
		if err != nil || both == nil {
			return err
		}
		if base, err = tx.WriteBlob(both); err != nil {
			return err
		}
	}
	// After a squash the server's history lacks this version, so undo must keep it.
	tx.AdvanceBase(ref, base)
	tx.Orphan(ref)
	return nil
}

// dropProposed leaves out the changes that wait, just as they are, in a proposal.
func (c *localChanges) dropProposed(view *store.View) {
	c.drop(func(change store.Change) bool {
		proposed := view.Proposal(change.Ref)
		return proposed.Branch != "" && proposed.Blob == change.New
	})
}

// Unshared lists the pages with work that no teammate can pull: what is
// unpushed or still in review, and every page while the remote is the embedded one.
func Unshared(ctx context.Context, p *source.Source) ([]page.Ref, error) {
	server, err := p.Server(ctx)
	if err != nil {
		return nil, err
	}
	return withChanges(p, server.Embedded, func(view *store.View, c *localChanges) []page.Ref {
		return page.Union(c.refs(), slices.Collect(maps.Keys(view.Proposals())))
	})
}
