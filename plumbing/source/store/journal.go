package store

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"io/fs"
	"iter"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/parallel"
)

// journal is a transaction written down before its first file changes.
type journal struct {
	// From is the ledger that it starts from; any other means it has finished.
	From   plumbing.Hash `json:"from,omitzero"`
	Ledger ledgerRecord  `json:"ledger"`
	Edits  []edit        `json:"edits"`
}

func (s *Store) journalPath() string { return s.at.LocalPath("journal") }

// Interrupted reports whether a transaction is under way, or was cut short.
func (s *Store) Interrupted() bool {
	return files.Exists(s.journalPath())
}

func (tx *Tx) writeJournal() error {
	err := tx.store.inParallel(len(tx.edits), func(o *Objects, i int) (err error) {
		if tx.edits[i].Unpushed {
			_, err = o.WriteBlob(tx.edits[i].data)
		}
		return err
	})
	if err != nil {
		return err
	}
	data, err := json.Marshal(journal{From: tx.ID, Ledger: tx.record(), Edits: tx.edits}, storedForm())
	if err != nil {
		return err
	}
	return files.Write(tx.store.journalPath(), data, 0o644)
}

func (s *Store) recover(ctx context.Context, progress func(done, total int)) error {
	data, err := os.ReadFile(s.journalPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	view, err := s.View()
	if err != nil {
		return err
	}
	defer view.Close()
	// Without its journal, a file that was already replaced looks like a local
	// edit, which is safe.
	var j journal
	if json.Unmarshal(data, &j, storedForm()) != nil || j.From != view.ID {
		return os.Remove(s.journalPath())
	}
	before := view.Ledger
	if view.Ledger, err = j.Ledger.ledger(); err != nil {
		return err
	}
	if view.headPages, err = view.Pages(view.head); err != nil {
		return err
	}
	_, err = (&Tx{View: view, edits: j.Edits}).applyJournaled(ctx, &before, progress)
	return err
}

func (tx *Tx) applyJournaled(ctx context.Context, before *Ledger, progress func(done, total int)) ([]Failure, error) {
	failures, err := tx.apply(ctx, before, progress)
	if err != nil {
		return failures, err
	}
	return failures, os.Remove(tx.store.journalPath())
}

// Syncing each file of a bulk change would take minutes.
const mostSyncedFiles = 25

// apply changes the files, then records the ledger. It may be repeated.
func (tx *Tx) apply(ctx context.Context, before *Ledger, progress func(done, total int)) ([]Failure, error) {
	results := make([]error, len(tx.edits))
	var done atomic.Int64
	swapAll := func(removals bool, obstacle error) {
		_ = tx.store.inParallel(len(tx.edits), func(o *Objects, i int) error {
			if e := &tx.edits[i]; e.Blob.IsZero() == removals {
				if results[i] = obstacle; obstacle == nil {
					results[i] = o.swap(e, e.Unpushed && len(tx.edits) <= mostSyncedFiles)
				}
				progress(int(done.Add(1)), len(tx.edits))
			}
			return nil
		})
	}
	swapAll(false, nil)
	// A rename must not lose its old file when the new one was not written.
	var obstacle error
	for i, err := range results {
		if err != nil && tx.edits[i].Unpushed {
			obstacle = err
		}
	}
	swapAll(true, obstacle)

	tx.store.extendTrail(tx.edits, results)

	var failures []Failure
	for i, err := range results {
		if err != nil {
			ref, fallback := tx.edits[i].Ref, tx.edits[i].Fallback
			if errors.Is(err, pagefiles.ErrTooLarge) {
				fallback.Withheld = err.Error()
			}
			tx.entries[ref] = fallback
			failures = append(failures, Failure{Ref: ref, Err: err})
		}
	}
	slices.SortFunc(failures, func(a, b Failure) int { return a.Ref.Compare(b.Ref) })
	if err := tx.dropOrdinaryEntries(); err != nil || tx.equal(before) {
		return failures, err
	}
	id, err := tx.writeLedger(&tx.Ledger)
	if err != nil {
		return failures, err
	}
	return failures, tx.store.SetRefs(ctx, RefUpdate{Name: LedgerRef, To: id, From: &tx.ID}, RefUpdate{Name: headRef, To: tx.head})
}

func (o *Objects) swap(e *edit, durable bool) error {
	ref, data, cleaned := e.Ref, e.data, false
	if blob := e.Blob; data == nil && !blob.IsZero() {
		stored, err := o.Blob(blob)
		if err != nil {
			return err
		}
		if data = stored; !e.Unpushed {
			// Appending keeps an emptied page distinct from nil, which removes.
			data = append([]byte{}, page.AsPulled(stored)...)
		}
		cleaned = len(data) != len(stored)
	}
	err := o.store.files.Swap(ref, e.Expected, data, durable)
	if err == nil && cleaned {
		// Git takes the index's word for a file only if it is from an earlier second.
		_ = os.Chtimes(o.store.files.Path(ref), time.Time{}, time.Now().Add(-2*time.Second))
	}
	return err
}

// inParallel calls work for 0 to count-1, on several cores when that pays. It is never cut short.
func (s *Store) inParallel(count int, work func(o *Objects, i int) error) error {
	return parallel.Do(context.Background(), count, min(4, (count+63)/64), func(jobs iter.Seq[int]) (err error) {
		o := s.Objects()
		defer o.Close()
		for i := range jobs {
			err = cmp.Or(err, work(o, i))
		}
		return err
	})
}

// WriteBlobs stores many versions at once.
func (s *Store) WriteBlobs(contents [][]byte, progress func(done, total int)) error {
	var done atomic.Int64
	return s.inParallel(len(contents), func(o *Objects, i int) error {
		_, err := o.WriteBlob(contents[i])
		progress(int(done.Add(1)), len(contents))
		return err
	})
}
