package store

import (
	"cmp"
	"errors"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/pagefiles"
)

// View is the ledger at one moment, with the objects that it names. It needs no
// lock, and belongs to one goroutine.
type View struct {
	*Objects
	Ledger
	// ID changes whenever the ledger does.
	ID        plumbing.Hash
	headPages *Pages
}

// HeadPages is the pages of the ledger's head.
func (v *View) HeadPages() *Pages { return v.headPages }

// View reads the ledger. Close it.
func (s *Store) View() (*View, error) {
	v := &View{Objects: s.Objects()}
	var err error
	if v.ID, err = v.Ref(LedgerRef); err == nil {
		v.Ledger, err = v.readLedger(v.ID)
	}
	if err == nil {
		v.headPages, err = v.Pages(v.head)
	}
	if err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

// Entry is the standing of any page, exception or not.
func (v *View) Entry(ref page.Ref) (Entry, error) {
	if e, ok := v.entries[ref]; ok {
		return e, nil
	}
	base, err := v.headPages.Blob(ref)
	return Entry{Base: base}, err
}

// Bases lists every page that has a base, in order.
func (v *View) Bases() ([]Version, error) {
	bases, err := v.headPages.All()
	if err != nil || len(v.entries) == 0 {
		return bases, err
	}
	bases = slices.DeleteFunc(bases, func(b Version) bool {
		_, exception := v.entries[b.Ref]
		return exception
	})
	for ref, e := range v.entries {
		if !e.Base.IsZero() {
			bases = append(bases, Version{Ref: ref, Blob: e.Base})
		}
	}
	slices.SortFunc(bases, func(a, b Version) int { return a.Ref.Compare(b.Ref) })
	return bases, nil
}

// Local is a page file as it was read. A missing one has no Data and a zero Blob.
type Local struct {
	Ref  page.Ref
	Data []byte
	Blob plumbing.Hash
}

// Exists reports whether there is a file.
func (l Local) Exists() bool { return !l.Blob.IsZero() }

// Local reads a page's file.
func (v *View) Local(ref page.Ref) (Local, error) {
	data, blob, err := v.store.files.Peek(ref)
	return Local{Ref: ref, Data: data, Blob: blob}, err
}

// Matches reports whether the file is the given version, but for differences
// that count as no change.
func (v *View) Matches(local Local, version plumbing.Hash) (bool, error) {
	if local.Blob == version || !local.Exists() || version.IsZero() {
		return local.Blob == version, nil
	}
	data, err := v.Blob(version)
	if errors.Is(err, pagefiles.ErrTooLarge) {
		return false, nil
	}
	return err == nil && page.Same(local.Ref, local.Data, data), err
}

// Behind lists the pages whose base, as Old, is not the version at a server's tip.
func (v *View) Behind(tip plumbing.Hash) ([]Change, error) {
	server, err := v.Pages(tip)
	if err != nil {
		return nil, err
	}
	changes, _, err := server.Since(v.headPages)
	changes = slices.DeleteFunc(changes, func(c Change) bool {
		_, exception := v.entries[c.Ref]
		return exception
	})
	for ref, entry := range v.entries {
		theirs, blobErr := server.Blob(ref)
		if err = cmp.Or(err, blobErr); theirs != entry.Base {
			changes = append(changes, Change{Ref: ref, Old: entry.Base, New: theirs})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return a.Ref.Compare(b.Ref) })
	return changes, err
}

// InConflict lists the pages in conflict, in order.
func (v *View) InConflict() []page.Ref {
	return slices.DeleteFunc(v.Refs(), func(ref page.Ref) bool { return !v.entries[ref].Conflict })
}

// RenamedFile is the file that a pending mv made of ref, if the new name is ours alone.
func (v *View) RenamedFile(ref page.Ref) (Local, bool) {
	to := v.entries[ref].MovedTo
	if _, contested := v.entries[to]; contested || to == (page.Ref{}) {
		return Local{}, false
	}
	taken, takenErr := v.headPages.Blob(to)
	moved, err := v.Local(to)
	return moved, takenErr == nil && taken.IsZero() && err == nil && moved.Exists()
}

// Renames maps each half of a pending rename to the other.
func (v *View) Renames() map[page.Ref]page.Ref {
	renames := map[page.Ref]page.Ref{}
	for ref, entry := range v.entries {
		if entry.MovedTo == (page.Ref{}) {
			continue
		}
		// Once the server has the new name, what is left is a plain deletion.
		if target, err := v.Entry(entry.MovedTo); err != nil || target.Base.IsZero() {
			renames[ref], renames[entry.MovedTo] = entry.MovedTo, ref
		}
	}
	return renames
}

// IsShared reports whether the server has the page, perhaps under its name before a rename.
func (v *View) IsShared(ref page.Ref) bool {
	entry, _ := v.Entry(ref)
	return !v.stranded && (!entry.Base.IsZero() || v.Renames()[ref] != page.Ref{})
}

// ConflictOver names the page whose conflict holds back a file: its own, or the
// one that it was renamed from.
func (v *View) ConflictOver(file page.Ref) (page.Ref, bool) {
	for ref, entry := range v.entries {
		if entry.Conflict && entry.MovedTo == file {
			if _, renamed := v.RenamedFile(ref); renamed {
				return ref, true
			}
		}
	}
	return file, v.entries[file].Conflict
}
