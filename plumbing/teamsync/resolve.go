package teamsync

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/fault"
	"gitctx/plumbing/merge"
	"gitctx/plumbing/page"
	"gitctx/plumbing/project"
	"gitctx/plumbing/store"
)

// MarkShown records that an agent has seen these conflicts, so that its next
// write can resolve them. Pass only those that it was shown in full.
func MarkShown(ctx context.Context, p *project.Project, conflicts []Conflict) error {
	_, err := p.Update(ctx, func(tx *store.Tx) error {
		for _, c := range conflicts {
			d, err := disputeOf(tx.View, c.Ref)
			if err != nil || !d.entry.Conflict || d.file.Blob != c.sides.Mine {
				continue
			}
			// The first showing stands while it can, so that answers to it add up.
			if d.entry.Shown.Theirs == c.sides.Theirs && d.wasShown(tx.View) {
				continue
			}
			if d.file.Exists() {
				if _, err := tx.WriteBlob(d.file.Data); err != nil {
					return err
				}
			}
			d.entry.Shown = c.sides
			tx.Entries[c.Ref] = d.entry
		}
		return nil
	})
	return err
}

// wasShown reports whether an agent has seen all of theirs that the file disputes.
func (d dispute) wasShown(view *store.View) bool {
	if d.entry.Shown == (store.Shown{}) {
		return false
	}
	t, _, err := d.asShown(view)
	current := parsedOrNil(d.file.Ref, d.file.Data)
	return err == nil && (!t.mergeable() || current != nil && merge.Covers(t.base, t.mine, current, t.theirs))
}

func (d dispute) asShown(view *store.View) (t threeWay, mine []byte, err error) {
	if mine, err = view.Blob(d.entry.Shown.Mine); err == nil {
		t, err = loadThreeWay(view, d.file.Ref, d.entry.Base, mine, d.entry.Shown.Theirs)
	}
	return t, mine, err
}

// Resolve decides the conflicting parts for one side, against the server
// version that c describes. The server's other changes are merged in.
func Resolve(ctx context.Context, p *project.Project, c Conflict, favor merge.Favor) error {
	return resolve(ctx, p, c.Ref, func(tx *store.Tx, d dispute) error { return d.choose(tx, c.sides.Theirs, favor) })
}

// ResolveShown is [Resolve] for an agent: it cannot overrule what it has not seen.
func ResolveShown(ctx context.Context, p *project.Project, ref page.Ref, favor merge.Favor) error {
	return resolve(ctx, p, ref, func(tx *store.Tx, d dispute) error {
		if d.wasShown(tx.View) {
			return d.choose(tx, d.entry.Shown.Theirs, favor)
		}
		if favor == merge.Mine {
			return fault.New(fault.Conflict, "call ctx_pull to see it, then resolve it", "you have not been shown all of the conflict in %s", ref.Path())
		}
		theirs, err := tx.HeadPages.Blob(d.ref)
		return cmp.Or(err, d.choose(tx, theirs, favor))
	})
}

// ResolveWith takes text that a person made from [Conflict.Marked].
func ResolveWith(ctx context.Context, p *project.Project, c Conflict, text []byte) error {
	resolved, err := page.Parse(c.File, text)
	if err != nil {
		return err
	}
	if merge.HasMarkers(resolved.Body) {
		return fault.New(fault.Conflict, "remove the <<<<<<<, ======= and >>>>>>> lines", "%s still has conflict markers", c.File.Path())
	}
	return resolve(ctx, p, c.Ref, func(tx *store.Tx, d dispute) error {
		if d.file.Blob != c.sides.Mine {
			return fault.New(fault.Conflict, "run `git ctx resolve` again", "%s changed while you were editing", c.File.Path())
		}
		return d.write(tx, resolved, c.sides.Theirs)
	})
}

func resolve(ctx context.Context, p *project.Project, file page.Ref, decide func(*store.Tx, dispute) error) error {
	applied, err := p.Update(ctx, func(tx *store.Tx) error {
		ref, open := ConflictOver(tx.View, file)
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

// Settle resolves a conflict with a write, if the write answers all of it as it
// was shown, and reports whether it did. Otherwise it changes nothing.
func Settle(tx *store.Tx, file store.Local, written *page.Page) (bool, error) {
	ref, open := ConflictOver(tx.View, file.Ref)
	d := dispute{ref: ref, entry: tx.Entries[ref], file: file}
	if !open || d.entry.Shown == (store.Shown{}) {
		return false, nil
	}
	t, shown, err := d.asShown(tx.View)
	switch {
	case err != nil:
		return false, err
	case t.mergeable() && !merge.Settles(t.base, t.mine, written, t.theirs):
		return false, nil
	case t.mergeable():
		written = merge.Pages(t.base, written, t.theirs, merge.Mine).Page
	case shown != nil && page.Same(file.Ref, written.Bytes(), shown):
		return false, nil
	}
	return true, d.write(tx, written, d.entry.Shown.Theirs)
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
	for ref, entry := range tx.Entries {
		if entry.MovedTo == target {
			err := tx.Checkout(store.Local{Ref: ref}, entry.Base)
			tx.Entries[ref] = store.Entry{Base: entry.Base, Orphaned: entry.Orphaned}
			return err
		}
	}
	return nil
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
	entry := store.Entry{Base: theirs}
	if !theirs.IsZero() && (removalWon || d.file.Ref != d.ref) {
		entry.Removed, entry.MovedTo = d.entry.Removed, d.entry.MovedTo
	}
	tx.Entries[d.ref] = entry
}
