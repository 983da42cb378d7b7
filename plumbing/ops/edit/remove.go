package edit

import (
	"cmp"
	"context"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
)

// Removed is the outcome of [Remove].
type Removed struct {
	page.Ref
	// Shared means that the server has the page, until the next push.
	Shared  bool   `json:"shared"`
	Warning string `json:"warning,omitempty"`
}

// Remove deletes a page here, and for the team at the next push. It can be restored.
func Remove(ctx context.Context, p *source.Source, ref page.Ref) (*Removed, error) {
	removed := &Removed{Ref: ref}
	applied, err := p.Update(ctx, func(tx *store.Tx) error {
		local, err := tx.Local(ref)
		if err == nil {
			removed.Shared, err = tx.Remove(local, page.Ref{})
		}
		return err
	})
	removed.Warning = applied.Warning
	return removed, cmp.Or(err, applied.Err())
}
