package authoring

import (
	"context"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/project"
	"gitctx/plumbing/store"
	"gitctx/plumbing/teamsync"
	"gitctx/plumbing/worktree"
)

// Draft is a finished page, and the hash of the file that it may replace: zero for none.
type Draft struct {
	Page     *page.Page
	Replaces plumbing.Hash
}

// WriteMany writes pages in one transaction, through the same gates as any
// write. Their dates are kept. A page that is refused is among the failures, and
// stops no other. With dryRun it only finds those.
func WriteMany(ctx context.Context, p *project.Project, drafts []Draft, dryRun bool) (project.Applied, error) {
	defaults, err := defaultsFor(ctx, p)
	if err != nil {
		return project.Applied{}, err
	}
	var refused []store.Failure
	applied, err := p.Update(ctx, func(tx *store.Tx) error {
		names, err := teamsync.KnownNames(p, tx.View)
		if err != nil {
			return err
		}
		write := func(draft Draft) error {
			old, err := tx.Local(draft.Page.Ref)
			if err != nil {
				return err
			}
			if old.Blob != draft.Replaces {
				return worktree.ErrChanged
			}
			if err := names.Check(old.Ref); err != nil {
				return err
			}
			filled := draft.Page.Clone()
			filled.Fill(defaults)
			data := filled.Bytes()
			if err := admit(tx.View, old, data); err != nil || dryRun {
				return err
			}
			names.Add(old.Ref)
			return put(tx, old, data)
		}
		for i, draft := range drafts {
			if err := write(draft); err != nil {
				refused = append(refused, store.Failure{Ref: draft.Page.Ref, Err: err})
			}
			p.Caller.Report("Checking pages", i+1, len(drafts))
		}
		return nil
	})
	applied.Failures = append(applied.Failures, refused...)
	return applied, err
}
