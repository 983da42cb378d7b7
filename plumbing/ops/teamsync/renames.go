package teamsync

import (
	"context"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
)

// nameOnServer follows the team's renames of a page that the head lacks. It is
// the zero Ref for a page that was deleted, or whose fate cannot be read.
func (r *reconciler) nameOnServer(ctx context.Context, ref page.Ref) page.Ref {
	base, _ := r.tx.Page(ref, r.tx.Standing(ref).Base)
	for visited := map[page.Ref]bool{}; base != nil && !visited[ref]; {
		visited[ref] = true
		last, _, _ := r.p.History.Last(ctx, r.tx.Head(), ref)
		commit, err := r.tx.Commit(last.Hash)
		if err == nil {
			ref, err = page.ParsePath(trailer(commit.Message, renameTrailer+ref.Path()+" "))
		}
		if err != nil {
			break
		}
		// Another page may have taken that name since.
		if r.serverMayHave(base, ref) {
			return ref
		}
	}
	return page.Ref{}
}

// serverMayHave reports whether the server's page at ref can be a later version of base.
func (r *reconciler) serverMayHave(base *page.Page, ref page.Ref) bool {
	blob, _ := r.tx.HeadPages().Blob(ref)
	found, _ := r.tx.Page(ref, blob)
	return base != nil && found != nil && (base.Created.IsZero() || found.Created.Equal(base.Created))
}

// renamedOnServer reports whether the team has moved the page at from to the given name.
func (r *reconciler) renamedOnServer(ctx context.Context, from, to page.Ref) bool {
	// A rename leaves no trailer when the same push gives the old name to a new page.
	base, _ := r.tx.Page(from, r.tx.Standing(from).Base)
	return r.nameOnServer(ctx, from) == to || r.serverMayHave(base, to) && !base.Created.IsZero() && !r.serverMayHave(base, from)
}

// joinEqualRenames gives a page that both sides renamed alike its old base, so
// that it merges instead of being two new pages with one slug.
func (r *reconciler) joinEqualRenames(ctx context.Context) {
	var origins, targets []page.Ref
	for _, ref := range r.tx.Refs() {
		if r.tx.Standing(ref).Base.IsZero() {
			targets = append(targets, ref)
		} else {
			origins = append(origins, ref)
		}
	}
	if len(origins) == 0 {
		return
	}
	contested := map[int64][]page.Ref{} // by when our page there was created
	for _, to := range targets {
		if created := r.createdHere(to); !created.IsZero() {
			contested[created.UnixNano()] = append(contested[created.UnixNano()], to)
		}
	}
	for _, from := range origins {
		origin := r.tx.Standing(from)
		candidates := []page.Ref{origin.MovedTo}
		// Writing a new page under the old name ends the record of our rename.
		reused := len(contested) > 0 && !origin.Removed
		if reused {
			base, _ := r.tx.Page(from, origin.Base)
			if created := r.createdHere(from); base == nil || created.IsZero() || created.Equal(base.Created) {
				continue
			}
			candidates = contested[base.Created.UnixNano()]
		}
		for _, to := range candidates {
			if target, ok := r.tx.Exception(to); ok && target.Base.IsZero() && r.renamedOnServer(ctx, from, to) {
				r.tx.InheritBase(to, origin)
				if r.tx.EndRename(from); reused {
					r.tx.SetBase(from, plumbing.ZeroHash)
				}
				break
			}
		}
	}
}

// createdHere is the `created` of a page's file; zero without a readable one.
func (r *reconciler) createdHere(ref page.Ref) time.Time {
	local, _ := r.tx.Local(ref)
	if parsed := source.ParsedOrNil(ref, local.Data); parsed != nil {
		return parsed.Created
	}
	return time.Time{}
}

// removedHere is our rm or mv against their edit or deletion. An edit follows a rename.
func (r *reconciler) removedHere(s sides) error {
	switch moved, renamed := r.tx.RenamedFile(s.Ref); {
	case renamed && !s.theirs.IsZero():
		return r.mergeInto(s, moved)
	case !renamed && s.theirs.IsZero():
		r.tx.SetBase(s.Ref, s.theirs)
	default:
		r.conflict(s.Ref)
	}
	return nil
}

// goneThere is a file whose page the server has deleted or renamed.
func (r *reconciler) goneThere(ctx context.Context, s sides, unedited bool) error {
	if unedited && r.how >= pushing {
		return r.take(s, &r.pulled.Deleted, pushing)
	}
	to := r.nameOnServer(ctx, s.Ref)
	target, arriving := r.tx.Exception(to)
	switch {
	case !arriving || !target.Base.IsZero() || r.decided[to] || r.p.HasFile(to) || r.checkName(to) != nil:
		if !unedited {
			r.conflict(s.Ref)
		}
		return nil
	case r.how < pushing:
		// The new name waits until the old can go, or edits to the old could not follow.
		r.decided[to] = true
		return nil
	}
	return r.followRename(s, to)
}

// followRename moves our edit to the server's new name, where it merges or conflicts.
func (r *reconciler) followRename(s sides, to page.Ref) error {
	theirs, err := r.tx.HeadPages().Blob(to)
	if err != nil {
		return err
	}
	merged, err := source.MergeCleanly(r.tx.View, to, s.entry.Base, s.Data, theirs)
	if err != nil {
		return err
	}
	data := merged
	if merged == nil {
		data = s.Data
	}
	if err := r.tx.Write(store.Local{Ref: to}, data); err != nil {
		return err
	}
	if r.decided[to] = true; merged == nil {
		r.tx.InheritBase(to, s.entry)
		r.conflict(to)
	} else {
		r.pulled.Merged = append(r.pulled.Merged, to)
		r.tx.SetBase(to, theirs)
	}
	return r.take(s, &r.pulled.Deleted, pushing)
}
