package store

import (
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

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

// Exception gives the entry of a page that is not simply based on the head's version.
func (l *Ledger) Exception(ref page.Ref) (Entry, bool) {
	entry, ok := l.entries[ref]
	return entry, ok
}

// Standing is [Ledger.Exception] for a caller that needs no base: it is zero for any other page.
func (l *Ledger) Standing(ref page.Ref) Entry { return l.entries[ref] }

// MovedFrom gives the name that a page had, while its mv waits to be pushed.
func (l *Ledger) MovedFrom(ref page.Ref) (page.Ref, bool) {
	for old, entry := range l.entries {
		if entry.MovedTo == ref {
			return old, true
		}
	}
	return ref, false
}

// Proposals gives the pages that wait for review.
func (l *Ledger) Proposals() map[page.Ref]Proposed { return maps.Clone(l.proposed) }

// Proposal is zero for a page that does not.
func (l *Ledger) Proposal(ref page.Ref) Proposed { return l.proposed[ref] }

// Proposed is a version of a page that was sent to a branch of its own.
type Proposed struct {
	Branch string        `json:"branch"`
	Commit plumbing.Hash `json:"commit"`
	// Blob was proposed in place of Base. Zero means no page.
	Base plumbing.Hash `json:"base,omitzero"`
	Blob plumbing.Hash `json:"blob,omitzero"`
	// Sent is false until the server has answered.
	Sent bool `json:"sent,omitzero"`
}

// Entry is the standing of one page.
type Entry struct {
	// Base is the version that the file is based on; zero for a new page.
	Base plumbing.Hash `json:"base,omitzero"`
	// Orphaned means that the server's history may no longer have Base.
	Orphaned bool `json:"orphaned,omitzero"`
	// Conflict means that the file and Head's version cannot be merged.
	Conflict bool `json:"conflict,omitzero"`
	// Removed is a pending `rm`, or with MovedTo a pending `mv`.
	Removed bool     `json:"removed,omitzero"`
	MovedTo page.Ref `json:"moved_to,omitzero"`
	// Withheld says why Head's version could not be written to disk.
	Withheld string `json:"withheld,omitzero"`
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

// ledgerFormat is the version of the stored form below, with [Entry] and [Proposed], and of the journal.
const ledgerFormat = 1

// ErrNewerFormat is a store that a later release has written.
var ErrNewerFormat = errors.New("the store has a newer format")

type ledgerRecord struct {
	Format   int                   `json:"format"`
	Source   string                `json:"source"`
	Head     plumbing.Hash         `json:"head,omitzero"`
	LastPull plumbing.Hash         `json:"last_pull,omitzero"`
	Epoch    int                   `json:"epoch,omitzero"`
	Stranded bool                  `json:"stranded,omitzero"`
	Entries  map[page.Ref]Entry    `json:"entries,omitempty"`
	Proposed map[page.Ref]Proposed `json:"proposed,omitempty"`
}

func (l *Ledger) record() ledgerRecord {
	return ledgerRecord{ledgerFormat, l.remote, l.head, l.lastPull, l.epoch, l.stranded, l.entries, l.proposed}
}

func (r *ledgerRecord) ledger() (Ledger, error) {
	if r.Format > ledgerFormat {
		return Ledger{}, fault.New(fault.Failed, "upgrade git-ctx", "%w: %d, and this release reads up to %d", ErrNewerFormat, r.Format, ledgerFormat)
	}
	l := Ledger{r.Source, r.Head, r.LastPull, r.Epoch, r.Stranded, map[page.Ref]Entry{}, map[page.Ref]Proposed{}}
	maps.Copy(l.entries, r.Entries)
	maps.Copy(l.proposed, r.Proposed)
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
		if err := json.Unmarshal([]byte(commit.Message), &record, storedForm()); err != nil {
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
	message, err := json.Marshal(l.record(), storedForm())
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return o.writeRecord(tree, l.head, string(message))
}

// storedForm spells a hash in hex, and a page as its path.
var storedForm = sync.OnceValue(func() json.Options {
	return json.JoinOptions(jsonv1.DefaultOptionsV1(),
		json.WithMarshalers(json.JoinMarshalers(writeAs(plumbing.Hash.String), writeAs(page.Ref.Path))),
		json.WithUnmarshalers(json.JoinUnmarshalers(readAs(parseHash), readAs(page.ParsePath))))
})

func writeAs[T any](text func(T) string) *json.Marshalers {
	return json.MarshalToFunc(func(out *jsontext.Encoder, value T) error { return out.WriteToken(jsontext.String(text(value))) })
}

func readAs[T any](parse func(string) (T, error)) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(in *jsontext.Decoder, value *T) error {
		token, err := in.ReadToken()
		if err == nil {
			*value, err = parse(token.String())
		}
		return err
	})
}

func parseHash(text string) (plumbing.Hash, error) {
	if !plumbing.IsHash(text) {
		return plumbing.ZeroHash, fmt.Errorf("invalid object name %q", text)
	}
	return plumbing.NewHash(text), nil
}
