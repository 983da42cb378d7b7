package source

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
)

// Resolve decides the conflicting parts for one side, against the server
// version that c describes. The server's other changes are merged in.
func Resolve(ctx context.Context, p *Source, c Conflict, favor merge.Favor) error {
	return resolve(ctx, p, c.Ref, func(tx *store.Tx, d dispute) error { return d.choose(tx, c.sides.theirs, favor) })
}

// ResolveWith takes text that a person made from [Conflict.Marked].
func ResolveWith(ctx context.Context, p *Source, c Conflict, text []byte) error {
	resolved, err := page.Parse(c.File, text)
	if err != nil {
		return err
	}
	if merge.HasMarkers(resolved.Body) {
		return fault.New(fault.Conflict, "remove the <<<<<<<, ======= and >>>>>>> lines", "%s still has conflict markers", c.File.Path())
	}
	return resolve(ctx, p, c.Ref, func(tx *store.Tx, d dispute) error {
		if d.file.Blob != c.sides.mine.Blob {
			return fault.New(fault.Conflict, "run `git ctx resolve` again", "%s changed while you were editing", c.File.Path())
		}
		return d.write(tx, resolved, c.sides.theirs)
	})
}

func resolve(ctx context.Context, p *Source, file page.Ref, decide func(*store.Tx, dispute) error) error {
	applied, err := p.Update(ctx, func(tx *store.Tx) error {
		ref, open := tx.ConflictOver(file)
		if !open {
			return fault.New(fault.Failed, "see the conflicts with `git ctx status`", "%s is not in conflict", ref.Path())
		}
		d, err := disputeOf(tx.View, ref)
		if err != nil {
			return fault.New(fault.Failed, "move that file away or repair it, then run `git ctx pull`", "%w", err)
		}
		return decide(tx, d)
	})
	return cmp.Or(err, applied.Err())
}

func (d dispute) choose(tx *store.Tx, theirs plumbing.Hash, favor merge.Favor) error {
	t, err := loadThreeWay(tx.View, d.file.Ref, d.entry.Base, d.file.Data, theirs)
	if err == nil && favor == merge.Theirs {
		err = cancelRenameTo(tx, d.ref)
	}
	switch {
	case err != nil:
		return err
	case t.mergeable():
		return d.write(tx, merge.Pages(t.base, t.mine, t.theirs, favor).Page, theirs)
	case favor == merge.Theirs:
		err = tx.Checkout(d.file, theirs)
	}
	d.close(tx, theirs, favor == merge.Mine && !d.file.Exists())
	return err
}

// cancelRenameTo puts a page back whose new name has been given up to a teammate's page.
func cancelRenameTo(tx *store.Tx, target page.Ref) error {
	ref, moved := tx.MovedFrom(target)
	if !moved {
		return nil
	}
	entry := tx.Standing(ref)
	err := tx.Checkout(store.Local{Ref: ref}, entry.Base)
	tx.InheritBase(ref, entry)
	return err
}

func (d dispute) write(tx *store.Tx, resolved *page.Page, theirs plumbing.Hash) error {
	data, err := asFile(tx.View, resolved, theirs)
	if err == nil {
		err = tx.Write(d.file, data)
	}
	if err != nil {
		return fmt.Errorf("resolve %s: %w", d.file.Ref.Path(), err)
	}
	d.close(tx, theirs, false)
	return nil
}

// close bases the page on theirs. A pending mv stands, and a pending rm if it won.
func (d dispute) close(tx *store.Tx, theirs plumbing.Hash, removalWon bool) {
	if removalWon || d.file.Ref != d.ref {
		tx.AdvanceBase(d.ref, theirs)
	} else {
		tx.SetBase(d.ref, theirs)
	}
}
