package edit

import (
	"cmp"
	"context"

	"github.com/go-git/go-git/v5/plumbing"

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
			removed.Shared, err = remove(tx, local, page.Ref{})
		}
		return err
	})
	removed.Warning = applied.Warning
	return removed, cmp.Or(err, applied.Err())
}

// remove deletes a file and records where it went, if anywhere.
func remove(tx *store.Tx, local store.Local, movedTo page.Ref) (shared bool, err error) {
	entry, err := tx.Entry(local.Ref)
	if err != nil {
		return false, err
	}
	if err := tx.Checkout(local, plumbing.ZeroHash); err != nil {
		return false, err
	}
	if entry.Withheld != "" && movedTo == (page.Ref{}) {
		// Removing it is the one way to be rid of a version that cannot be pulled.
		entry = store.Entry{}
		if entry.Base, err = tx.HeadPages.Blob(local.Ref); err != nil {
			return false, err
		}
	}
	// A page that was itself a rename hands its origin on.
	for origin, earlier := range tx.Entries {
		if earlier.MovedTo == local.Ref {
			earlier.MovedTo, movedTo = movedTo, page.Ref{}
			tx.Entries[origin], shared = earlier, true
		}
	}
	if entry.Base.IsZero() {
		// What was never pushed is simply gone, and so is its conflict.
		tx.Entries[local.Ref] = store.Entry{}
		return shared, nil
	}
	entry.Removed, entry.MovedTo = true, movedTo
	tx.Entries[local.Ref] = entry
	return true, nil
}
