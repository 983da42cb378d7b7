package teamsync

import (
	"gitctx/plumbing/page"
	"gitctx/plumbing/store"
)

// serverHasAs reports whether the server's page at ref is base under a new
// name: no other page was created at the same nanosecond.
func (r *reconciler) serverHasAs(base *page.Page, ref page.Ref) bool {
	if base == nil || base.Created.Nanosecond() == 0 {
		return false
	}
	blob, _ := r.tx.HeadPages.Blob(ref)
	renamed, _ := r.tx.Page(ref, blob)
	return renamed != nil && renamed.Created.Equal(base.Created)
}

// joinEqualRenames gives a page that both sides renamed alike its old base, so
// that it merges instead of being two new pages with one slug.
func (r *reconciler) joinEqualRenames() {
	for _, ref := range r.tx.Refs() {
		origin := r.tx.Entries[ref]
		if target, contested := r.tx.Entries[origin.MovedTo]; !contested || !target.Base.IsZero() {
			continue
		}
		if base, _ := r.tx.Page(ref, origin.Base); r.serverHasAs(base, origin.MovedTo) {
			r.tx.Entries[origin.MovedTo] = store.Entry{Base: origin.Base, Orphaned: origin.Orphaned}
			origin.MovedTo = page.Ref{}
			r.tx.Entries[ref] = origin
		}
	}
}

// removedHere is our rm or mv against their edit or deletion. An edit follows a rename.
func (r *reconciler) removedHere(s sides) error {
	switch moved, renamed := renamedFile(r.tx.View, s.Ref); {
	case renamed && !s.theirs.IsZero():
		return r.mergeInto(s, moved, moved, s.Ref)
	case !renamed && s.theirs.IsZero():
		r.settle(s.Ref, s.theirs, false)
	default:
		r.conflict(s.Ref)
	}
	return nil
}

// deletedThere is our edit against their deletion, or their rename.
func (r *reconciler) deletedThere(s sides) error {
	if base, err := r.tx.Page(s.Ref, s.entry.Base); err == nil {
		for _, ref := range r.tx.Refs() {
			if !r.tx.Entries[ref].Base.IsZero() || r.decided[ref] || r.p.HasFile(ref) || r.checkName(ref) != nil {
				continue
			}
			if r.serverHasAs(base, ref) {
				return r.mergeInto(s, s.Local, store.Local{Ref: ref}, ref)
			}
		}
	}
	r.conflict(s.Ref)
	return nil
}
