package teamsync

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
)

// RecoverProposals finds this person's open proposals on the server, for a
// store that has lost its record of them. Their pages would else be pushed
// without review.
func RecoverProposals(ctx context.Context, p *source.Source) error {
	server, err := p.Server(ctx)
	if err != nil || !strings.HasPrefix(server.Ref, branchPrefix) {
		return err
	}
	tip, err := server.Fetch(ctx, mirrorOf(proposalPrefix))
	if err != nil || tip.IsZero() {
		return err
	}
	user, err := p.Git.User(ctx)
	if err != nil {
		return err
	}
	copies, err := p.StoreGit().Line(ctx, "for-each-ref", "--format=%(refname)", copyOfBranch(proposalPrefix))
	if err != nil {
		return err
	}
	var others []store.RefUpdate
	_, err = p.UpdateFilesOnly(ctx, func(tx *store.Tx) error {
		for copy := range strings.FieldsSeq(copies) {
			if err := recoverProposal(ctx, p, tx, tip, strings.TrimPrefix(copy, copyOfBranch("")), user.Email); err != nil {
				return err
			}
			if !slices.ContainsFunc(proposalsOf(tx.View), func(open Proposal) bool { return copyOfBranch(open.Branch) == copy }) {
				others = append(others, store.RefUpdate{Name: copy})
			}
		}
		return nil
	})
	return cmp.Or(err, p.Store.SetRefs(ctx, others...))
}

func recoverProposal(ctx context.Context, p *source.Source, tx *store.Tx, tip plumbing.Hash, branch, email string) error {
	// A branch is named after our last commit on it. Reviewers may have added more.
	proposed, _ := p.StoreGit().Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", branch[strings.LastIndexByte(branch, '-')+1:]+"^{commit}")
	start, _ := p.StoreGit().Line(ctx, "merge-base", tip.String(), copyOfBranch(branch))
	if proposed == "" || start == "" {
		return nil
	}
	commit, err := tx.Commit(plumbing.NewHash(proposed))
	if err != nil || commit.Author.Email != email {
		return err
	}
	before, beforeErr := tx.Pages(plumbing.NewHash(start))
	after, err := tx.Pages(commit.Hash)
	if err = cmp.Or(beforeErr, err); err != nil {
		return err
	}
	changes, _, err := after.Since(before)
	for _, change := range changes {
		// A branch can stay long after it was squashed, and its pages have moved on since.
		if local, _ := tx.Local(change.Ref); local.Blob == change.New || tx.Standing(change.Ref).Base == change.Old {
			tx.Propose(change.Ref, store.Proposed{Branch: branch, Commit: commit.Hash, Base: change.Old, Blob: change.New, Sent: true})
		}
	}
	return err
}
