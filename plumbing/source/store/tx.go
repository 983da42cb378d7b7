package store

import (
	"context"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/fault"
)

// ErrReadOnly is local work in a source that only a pull changes.
var ErrReadOnly = fault.New(fault.Failed, "change the page in the repository that it comes from", "these pages are read-only here")

// Tx gathers changes to the ledger and the page files. Nothing happens on disk
// until the function given to [Store.Update] returns.
type Tx struct {
	*View
	edits []edit
	keeps []Local
	// drafted is the pages that have versions kept, read at the first removal.
	drafted map[page.Ref]bool
}

// edit is one change to a file. It is stored in the journal.
type edit struct {
	Ref      page.Ref      `json:"path"`
	Expected plumbing.Hash `json:"expected,omitzero"`
	Blob     plumbing.Hash `json:"blob,omitzero"` // zero removes the file
	// Unpushed content exists nowhere else, so it must reach the disk.
	Unpushed bool `json:"unpushed,omitzero"`
	// Tidied is the `updated` of a file that gives way to its clean form.
	Tidied *time.Time `json:"tidied,omitzero"`
	// Revived means that the file was there before .contexo was deleted.
	Revived bool `json:"revived,omitzero"`
	// Fallback is the page's standing if the file cannot be changed.
	Fallback Entry `json:"fallback,omitzero"`

	data []byte
}

// Failure is a file that could not be changed. Its page keeps its old standing.
type Failure struct {
	Ref page.Ref
	Err error
}

// Update runs change and applies what it gathered; the caller holds the
// [Store.Lock]. If the process dies part-way, the next Update finishes the job.
func (s *Store) Update(ctx context.Context, change func(*Tx) error, progress func(done, total int)) ([]Failure, error) {
	if err := s.recover(ctx, progress); err != nil {
		return nil, err
	}
	view, err := s.View()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	before := view.clone()
	tx := &Tx{View: view}
	if err := change(tx); err != nil {
		return nil, err
	}
	if err := tx.dropOrdinaryEntries(); err != nil {
		return nil, err
	}
	if err := tx.keep(ctx, tx.keeps); err != nil {
		return nil, err
	}
	if len(tx.edits) == 0 || len(tx.edits) == 1 && tx.equal(&before) {
		return tx.apply(ctx, &before, progress)
	}
	if err := tx.writeJournal(); err != nil {
		return nil, err
	}
	return tx.applyJournaled(ctx, &before, progress)
}

// Write replaces a file, as it was read, with local work. Change the page's
// entry afterwards, so that the old one stands if the write fails.
func (tx *Tx) Write(old Local, data []byte) error {
	if tx.store.at.ReadOnly {
		return ErrReadOnly
	}
	if len(data) > page.MaxSize {
		return pagefiles.ErrTooLarge
	}
	return tx.replace(old, edit{Blob: pagefiles.BlobHash(data), Unpushed: true, data: data})
}

// Checkout is [Tx.Write] for a stored version, which is written less hidden
// characters. The zero hash removes the file.
func (tx *Tx) Checkout(old Local, version plumbing.Hash) error {
	return tx.replace(old, edit{Blob: version})
}

// Tidy replaces a file with its clean form. That loses nothing, so the old
// bytes are not kept, only the `updated` that they had.
func (tx *Tx) Tidy(ref page.Ref, expected plumbing.Hash, updated time.Time, clean []byte) error {
	return tx.queue(ref, expected, edit{Blob: pagefiles.BlobHash(clean), Unpushed: true, Tidied: &updated, data: clean})
}

// Accept leaves a file as someone saved it, and takes it into the [Trail] as if we had.
func (tx *Tx) Accept(file Local) error {
	return tx.queue(file.Ref, file.Blob, edit{Blob: file.Blob, Unpushed: true, data: file.Data})
}

func (tx *Tx) replace(old Local, e edit) error {
	if old.Blob == e.Blob {
		return nil
	}
	standing, err := tx.Entry(old.Ref)
	if err != nil {
		return err
	}
	unshared := old.Blob != standing.Base || standing.Orphaned || tx.stranded
	// Restoring brings back the newest version, which must not be a discarded draft.
	if old.Exists() && (unshared || e.Blob.IsZero() && tx.hasDrafts(old.Ref)) {
		tx.keeps = append(tx.keeps, old)
	}
	return tx.queue(old.Ref, old.Blob, e)
}

func (tx *Tx) hasDrafts(ref page.Ref) bool {
	if tx.drafted == nil {
		tx.drafted = map[page.Ref]bool{}
		kept, _ := tx.Kept(func(page.Ref) bool { return true })
		for _, version := range kept {
			tx.drafted[version.Ref] = true
		}
	}
	return tx.drafted[ref]
}

func (tx *Tx) queue(ref page.Ref, expected plumbing.Hash, e edit) error {
	standing, err := tx.Entry(ref)
	e.Ref, e.Expected, e.Fallback = ref, expected, standing
	tx.edits = append(tx.edits, e)
	return err
}

func (tx *Tx) dropOrdinaryEntries() error {
	for ref, e := range tx.entries {
		head, err := tx.headPages.Blob(ref)
		if err != nil {
			return err
		}
		if e == (Entry{Base: head}) {
			delete(tx.entries, ref)
		}
	}
	return nil
}
