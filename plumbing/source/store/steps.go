package store

import (
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/pagefiles"
)

// These steps are the only ways in which the ledger changes.

// SetBase bases a page on a version, zero for none, and ends whatever else was open about it.
func (tx *Tx) SetBase(ref page.Ref, base plumbing.Hash) { tx.entries[ref] = Entry{Base: base} }

// AdvanceBase is [Tx.SetBase] under which a pending rm or mv stands, while there is a page to remove.
func (tx *Tx) AdvanceBase(ref page.Ref, base plumbing.Hash) {
	old := tx.entries[ref]
	if tx.SetBase(ref, base); !base.IsZero() {
		tx.entries[ref] = Entry{Base: base, Removed: old.Removed, MovedTo: old.MovedTo}
	}
}

// InheritBase is [Tx.SetBase] with the base that a page had, maybe under another name.
func (tx *Tx) InheritBase(ref page.Ref, from Entry) {
	tx.entries[ref] = Entry{Base: from.Base, Orphaned: from.Orphaned}
}

// Orphan notes that the server's history may not have a page's base.
func (tx *Tx) Orphan(ref page.Ref) { tx.change(ref, func(e *Entry) { e.Orphaned = !e.Base.IsZero() }) }

// MarkConflict leaves the file and its base as they are.
func (tx *Tx) MarkConflict(ref page.Ref) {
	tx.change(ref, func(e *Entry) { e.Conflict, e.Withheld = true, "" })
}

// Withhold says why the head's version is not on disk. No side of a conflict can be chosen until it is.
func (tx *Tx) Withhold(ref page.Ref, cause string) {
	tx.change(ref, func(e *Entry) { e.Conflict, e.Withheld = false, cause })
}

// EndRename leaves of a pending mv only the removal.
func (tx *Tx) EndRename(ref page.Ref) { tx.change(ref, func(e *Entry) { e.MovedTo = page.Ref{} }) }

// change applies to exceptions only: any other page is at its base.
func (tx *Tx) change(ref page.Ref, step func(*Entry)) {
	if entry, ok := tx.entries[ref]; ok {
		step(&entry)
		tx.entries[ref] = entry
	}
}

// Put is [Tx.Write] for a page that someone means to have, so it cancels a pending rm or mv.
func (tx *Tx) Put(old Local, data []byte) error {
	if err := tx.Write(old, data); err != nil {
		return fmt.Errorf("%s: %w", old.Ref.Path(), err)
	}
	tx.change(old.Ref, func(e *Entry) { e.Removed, e.MovedTo = false, page.Ref{} })
	return nil
}

// Remove deletes a file and records where it went, if anywhere. Shared means that
// the server has the page, until the next push.
func (tx *Tx) Remove(local Local, movedTo page.Ref) (shared bool, err error) {
	if tx.store.at.ReadOnly {
		return false, ErrReadOnly
	}
	entry, err := tx.Entry(local.Ref)
	if err != nil {
		return false, err
	}
	if err := tx.Checkout(local, plumbing.ZeroHash); err != nil {
		return false, err
	}
	if entry.Withheld != "" && movedTo == (page.Ref{}) {
		// Removing it is the one way to be rid of a version that cannot be pulled.
		entry = Entry{}
		if entry.Base, err = tx.headPages.Blob(local.Ref); err != nil {
			return false, err
		}
	}
	// A page that was itself a rename hands its origin on.
	for origin, earlier := range tx.entries {
		if earlier.MovedTo == local.Ref {
			earlier.MovedTo, movedTo = movedTo, page.Ref{}
			tx.entries[origin], shared = earlier, true
		}
	}
	if entry.Base.IsZero() {
		// What was never pushed is simply gone, and so is its conflict.
		tx.entries[local.Ref] = Entry{}
		return shared, nil
	}
	entry.Removed, entry.MovedTo = true, movedTo
	tx.entries[local.Ref] = entry
	return true, nil
}

// Propose records that a version of a page waits for review.
func (tx *Tx) Propose(ref page.Ref, proposed Proposed) { tx.proposed[ref] = proposed }

// EndProposal makes a page's changes unpushed work again.
func (tx *Tx) EndProposal(ref page.Ref) { delete(tx.proposed, ref) }

// Follow makes a remote's commit the head, and leaves every page on the base that
// it had: those that differ are now exceptions. It returns the commit's new strays.
func (tx *Tx) Follow(remote string, commit plumbing.Hash) ([]pagefiles.Stray, error) {
	pages, err := tx.Pages(commit)
	if err != nil {
		return nil, err
	}
	changes, strays, err := pages.Since(tx.headPages)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		if _, ok := tx.entries[change.Ref]; !ok {
			tx.SetBase(change.Ref, change.Old)
		}
	}
	tx.remote, tx.stranded, tx.head, tx.headPages = remote, false, commit, pages
	return strays, nil
}

// RecordPull notes that the head came by a pull.
func (tx *Tx) RecordPull() { tx.lastPull = tx.head }

// FindEmpty notes that a remote has no ref. If it is another than the head came
// from, it has none of our pages or proposals.
func (tx *Tx) FindEmpty(remote string) {
	if tx.stranded = tx.remote != remote; tx.stranded {
		clear(tx.proposed)
	}
}

// LeaveHistory precedes a head that does not descend from this one. The bases are
// taken from the commit given, so what the files gained since counts as local work.
func (tx *Tx) LeaveHistory(bases plumbing.Hash) (err error) {
	if bases.IsZero() {
		clear(tx.entries)
	}
	tx.epoch, tx.head = tx.epoch+1, bases
	tx.headPages, err = tx.Pages(bases)
	return err
}

// Restart makes every page new, for an empty remote.
func (tx *Tx) Restart(remote string) error {
	tx.remote, tx.stranded, tx.lastPull = remote, false, plumbing.ZeroHash
	return tx.LeaveHistory(plumbing.ZeroHash)
}
