package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/fault"
)

// Ledger says which server version each page file is based on. With the files,
// it is the whole truth: HEAD, git's index and state.json only mirror it.
type Ledger struct {
	remote         string
	head, lastPull plumbing.Hash
	epoch          int
	stranded       bool
	entries        map[page.Ref]Entry
	proposed       map[page.Ref]Proposed
}

// Remote names the remote and ref that the head came from.
func (l *Ledger) Remote() string { return l.remote }

// Head is the last server commit applied.
func (l *Ledger) Head() plumbing.Hash { return l.head }

// LastPull is the server commit of the last pull.
func (l *Ledger) LastPull() plumbing.Hash { return l.lastPull }

// Epoch counts the times that the head left its own history.
func (l *Ledger) Epoch() int { return l.epoch }

// Stranded means that the remote has been changed to one that has none of the head's pages.
func (l *Ledger) Stranded() bool { return l.stranded }

// Exceptions yields the pages that are not simply based on the head's version.
func (l *Ledger) Exceptions() iter.Seq2[page.Ref, Entry] { return maps.All(l.entries) }

// Exception looks one of those up.
func (l *Ledger) Exception(ref page.Ref) (Entry, bool) {
	entry, ok := l.entries[ref]
	return entry, ok
}

// Standing is [Ledger.Exception] for a caller that needs no base: it is zero for any other page.
func (l *Ledger) Standing(ref page.Ref) Entry { return l.entries[ref] }

// Proposals yields the pages that wait for review.
func (l *Ledger) Proposals() iter.Seq2[page.Ref, Proposed] { return maps.All(l.proposed) }

// Proposal is zero for a page that does not.
func (l *Ledger) Proposal(ref page.Ref) Proposed { return l.proposed[ref] }

// Proposed is a version of a page that was sent to a branch of its own.
type Proposed struct {
	Branch string
	Commit plumbing.Hash
	// Blob was proposed in place of Base. Zero means no page.
	Base, Blob plumbing.Hash
	// Sent is false until the server has answered.
	Sent bool
}

// Entry is the standing of one page.
type Entry struct {
	// Base is the version that the file is based on; zero for a new page.
	Base plumbing.Hash
	// Orphaned means that the server's history may no longer have Base.
	Orphaned bool
	// Conflict means that the file and Head's version cannot be merged.
	Conflict bool
	// Removed is a pending `rm`, or with MovedTo a pending `mv`.
	Removed bool
	MovedTo page.Ref
	// Withheld says why Head's version could not be written to disk.
	Withheld string
}

// Refs lists the pages that have an entry, in order.
func (l *Ledger) Refs() []page.Ref {
	return slices.SortedFunc(maps.Keys(l.entries), page.Ref.Compare)
}

func (l Ledger) clone() Ledger {
	l.entries, l.proposed = maps.Clone(l.entries), maps.Clone(l.proposed)
	return l
}

func (l *Ledger) equal(other *Ledger) bool {
	return l.remote == other.remote && l.head == other.head && l.lastPull == other.lastPull &&
		l.epoch == other.epoch && l.stranded == other.stranded && maps.Equal(l.entries, other.entries) &&
		maps.Equal(l.proposed, other.proposed)
}

// ledgerFormat is the version of the stored forms below, and of the journal.
const ledgerFormat = 1

// ErrNewerFormat is a store that a later release has written.
var ErrNewerFormat = errors.New("the store has a newer format")

type ledgerRecord struct {
	Format   int                       `json:"format"`
	Source   string                    `json:"source"`
	Head     hexHash                   `json:"head,omitzero"`
	LastPull hexHash                   `json:"last_pull,omitzero"`
	Epoch    int                       `json:"epoch,omitzero"`
	Stranded bool                      `json:"stranded,omitzero"`
	Entries  map[refKey]entryRecord    `json:"entries,omitempty"`
	Proposed map[refKey]proposedRecord `json:"proposed,omitempty"`
}

type proposedRecord struct {
	Branch string  `json:"branch"`
	Commit hexHash `json:"commit"`
	Base   hexHash `json:"base,omitzero"`
	Blob   hexHash `json:"blob,omitzero"`
	Sent   bool    `json:"sent,omitzero"`
}

type entryRecord struct {
	Base     hexHash `json:"base,omitzero"`
	Orphaned bool    `json:"orphaned,omitzero"`
	Conflict bool    `json:"conflict,omitzero"`
	Removed  bool    `json:"removed,omitzero"`
	MovedTo  refKey  `json:"moved_to,omitzero"`
	Withheld string  `json:"withheld,omitzero"`
}

func (e Entry) record() entryRecord {
	return entryRecord{
		Base: hexHash(e.Base), Orphaned: e.Orphaned, Conflict: e.Conflict,
		Removed: e.Removed, MovedTo: refKey(e.MovedTo), Withheld: e.Withheld,
	}
}

func (r entryRecord) entry() Entry {
	return Entry{
		Base: plumbing.Hash(r.Base), Orphaned: r.Orphaned, Conflict: r.Conflict,
		Removed: r.Removed, MovedTo: page.Ref(r.MovedTo), Withheld: r.Withheld,
	}
}

func (l *Ledger) record() ledgerRecord {
	r := ledgerRecord{
		Format: ledgerFormat, Source: l.remote, Head: hexHash(l.head), LastPull: hexHash(l.lastPull),
		Epoch: l.epoch, Stranded: l.stranded, Entries: make(map[refKey]entryRecord, len(l.entries)),
		Proposed: make(map[refKey]proposedRecord, len(l.proposed)),
	}
	for ref, p := range l.proposed {
		r.Proposed[refKey(ref)] = proposedRecord{Branch: p.Branch, Commit: hexHash(p.Commit), Base: hexHash(p.Base), Blob: hexHash(p.Blob), Sent: p.Sent}
	}
	for ref, e := range l.entries {
		r.Entries[refKey(ref)] = e.record()
	}
	return r
}

func (r *ledgerRecord) ledger() (Ledger, error) {
	if r.Format > ledgerFormat {
		return Ledger{}, fault.New(fault.Failed, "upgrade git-ctx", "%w: %d, and this release reads up to %d", ErrNewerFormat, r.Format, ledgerFormat)
	}
	l := Ledger{
		remote: r.Source, head: plumbing.Hash(r.Head), lastPull: plumbing.Hash(r.LastPull),
		epoch: r.Epoch, stranded: r.Stranded, entries: make(map[page.Ref]Entry, len(r.Entries)),
		proposed: make(map[page.Ref]Proposed, len(r.Proposed)),
	}
	for ref, p := range r.Proposed {
		l.proposed[page.Ref(ref)] = Proposed{Branch: p.Branch, Commit: plumbing.Hash(p.Commit), Base: plumbing.Hash(p.Base), Blob: plumbing.Hash(p.Blob), Sent: p.Sent}
	}
	for ref, e := range r.Entries {
		l.entries[page.Ref(ref)] = e.entry()
	}
	return l, nil
}

// readLedger decodes the message of the commit that [LedgerRef] names.
func (o *Objects) readLedger(id plumbing.Hash) (Ledger, error) {
	var record ledgerRecord
	if !id.IsZero() {
		commit, err := o.Commit(id)
		if err != nil {
			return Ledger{}, err
		}
		if err := json.Unmarshal([]byte(commit.Message), &record); err != nil {
			return Ledger{}, fault.New(fault.Failed, "run `git ctx doctor`", "read %s: %w", LedgerRef, err)
		}
	}
	return record.ledger()
}

// writeLedger stores l. The commit's parent and tree keep every version that it
// names safe from gc.
func (o *Objects) writeLedger(l *Ledger) (plumbing.Hash, error) {
	var pins []FileEdit
	pin := func(blobs ...plumbing.Hash) {
		for _, blob := range blobs {
			if !blob.IsZero() {
				pins = append(pins, FileEdit{Path: "pinned/" + blob.String(), Blob: blob})
			}
		}
	}
	for _, e := range l.entries {
		pin(e.Base)
	}
	for _, p := range l.proposed {
		pin(p.Base, p.Blob)
	}
	tree, err := o.EditTree(plumbing.ZeroHash, pins...)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	message, err := json.Marshal(l.record())
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return o.writeRecord(tree, l.head, string(message))
}

type hexHash plumbing.Hash

func (h hexHash) MarshalText() ([]byte, error) { return []byte(plumbing.Hash(h).String()), nil }

func (h *hexHash) UnmarshalText(text []byte) error {
	if !plumbing.IsHash(string(text)) {
		return fmt.Errorf("invalid object name %q", text)
	}
	*h = hexHash(plumbing.NewHash(string(text)))
	return nil
}

type refKey page.Ref

func (k refKey) MarshalText() ([]byte, error) { return []byte(page.Ref(k).Path()), nil }

func (k *refKey) UnmarshalText(text []byte) error {
	ref, err := page.ParsePath(string(text))
	*k = refKey(ref)
	return err
}
