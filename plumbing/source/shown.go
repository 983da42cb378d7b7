package source

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
)

// Shown is the conflicts that one connection has been shown in full, and so may
// resolve. Its zero value is ready; a nil one has been shown nothing.
type Shown struct {
	mu    sync.Mutex
	pages map[page.Ref]showing
}

// showing is the sides of a conflict as someone saw them.
type showing struct {
	base, theirs plumbing.Hash
	mine         store.Local
	epoch        int
}

// Mark records that the connection has seen these conflicts.
func (s *Shown) Mark(p *Source, conflicts []Conflict) error {
	view, err := p.Store.View()
	if err != nil {
		return err
	}
	defer view.Close()
	for _, c := range conflicts {
		// The first showing stands while it can, so that answers to it add up.
		d := dispute{ref: c.Ref, entry: view.Standing(c.Ref), file: c.sides.mine}
		if first, ok := s.covering(view, d); ok && first.theirs == c.sides.theirs {
			continue
		}
		s.mu.Lock()
		if s.pages == nil {
			s.pages = map[page.Ref]showing{}
		}
		s.pages[c.Ref] = c.sides
		s.mu.Unlock()
	}
	return nil
}

// of gives the showing of this very conflict, not of an earlier one.
func (s *Shown) of(view *store.View, d dispute) (seen showing, t threeWay, ok bool) {
	if s == nil {
		return seen, t, false
	}
	s.mu.Lock()
	seen, ok = s.pages[d.ref]
	s.mu.Unlock()
	if !ok || seen.base != d.entry.Base || seen.epoch != view.Epoch() {
		return seen, t, false
	}
	t, err := loadThreeWay(view, d.file.Ref, seen.base, seen.mine.Data, seen.theirs)
	return seen, t, err == nil
}

// covering gives the showing if it had all of theirs that the file disputes.
func (s *Shown) covering(view *store.View, d dispute) (showing, bool) {
	seen, t, ok := s.of(view, d)
	current := ParsedOrNil(d.file.Ref, d.file.Data)
	return seen, ok && (!t.mergeable() || current != nil && merge.Covers(t.base, t.mine, current, t.theirs))
}

// Resolve is [Resolve] for an agent: it cannot overrule what it has not seen.
func (s *Shown) Resolve(ctx context.Context, p *Source, ref page.Ref, favor merge.Favor) error {
	return resolve(ctx, p, ref, func(tx *store.Tx, d dispute) error {
		if seen, ok := s.covering(tx.View, d); ok {
			return d.choose(tx, seen.theirs, favor)
		}
		if favor == merge.Mine {
			return fault.New(fault.Conflict, "call ctx_pull to see it, then resolve it", "you have not been shown all of the conflict in %s", ref.Path())
		}
		theirs, err := tx.HeadPages().Blob(d.ref)
		return cmp.Or(err, d.choose(tx, theirs, favor))
	})
}

// Settle resolves a conflict with a write, if the write answers all of it as it
// was shown, and reports whether it did. Otherwise it changes nothing.
func (s *Shown) Settle(tx *store.Tx, file store.Local, written *page.Page) (bool, error) {
	ref, open := tx.ConflictOver(file.Ref)
	d := dispute{ref: ref, entry: tx.Standing(ref), file: file}
	seen, t, ok := s.of(tx.View, d)
	switch {
	case !open || !ok:
		return false, nil
	case t.mergeable():
		merged := merge.Pages(t.base, written, t.theirs, merge.Mine)
		// Someone else may have changed those parts, with no sight of theirs.
		before := merge.Pages(t.base, cmp.Or(ParsedOrNil(file.Ref, file.Data), t.mine), t.theirs, merge.Mine)
		if !merge.Settles(t.base, t.mine, written, t.theirs) || len(merged.Conflicts) > 0 && slices.Equal(before.Conflicts, merged.Conflicts) {
			return false, nil
		}
		written = merged.Page
	case seen.mine.Exists() && page.Same(file.Ref, written.Bytes(), seen.mine.Data):
		return false, nil
	}
	return true, d.write(tx, written, seen.theirs)
}
