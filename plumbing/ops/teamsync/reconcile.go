package teamsync

import (
	"context"
	"errors"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/source/store"
)

// reconciler decides the pages whose base is not the head's version.
type reconciler struct {
	p      *source.Source
	tx     *store.Tx
	how    mode
	pulled *Pulled

	names   source.Spellings
	decided map[page.Ref]bool
}

// sides is one page's three versions.
type sides struct {
	store.Local
	entry  store.Entry
	theirs plumbing.Hash
}

func (r *reconciler) all(ctx context.Context) error {
	if r.how == pullingAll {
		if err := r.forgetMissingFiles(); err != nil {
			return err
		}
	}
	r.joinEqualRenames(ctx)
	r.decided = map[page.Ref]bool{}
	// Pages that have a base go first: a rename decides its new name too.
	refs := r.tx.Refs()
	for _, hasBase := range []bool{true, false} {
		for _, ref := range refs {
			if r.decided[ref] || r.tx.Standing(ref).Base.IsZero() == hasBase {
				continue
			}
			r.decided[ref] = true
			if err := r.page(ctx, ref); err != nil {
				return err
			}
		}
	}
	return nil
}

// forgetMissingFiles makes each missing page look new, so that it is written again.
func (r *reconciler) forgetMissingFiles() error {
	bases, err := r.tx.Bases()
	for _, base := range bases {
		if !r.tx.Standing(base.Ref).Removed && !r.p.HasFile(base.Ref) {
			r.tx.SetBase(base.Ref, plumbing.ZeroHash)
		}
	}
	return err
}

func (r *reconciler) page(ctx context.Context, ref page.Ref) error {
	s := sides{entry: r.tx.Standing(ref)}
	var err error
	if s.theirs, err = r.tx.HeadPages().Blob(ref); err != nil {
		return err
	}
	if s.entry.Base == s.theirs {
		r.settle(ref, s.theirs, s.entry.Removed && !s.theirs.IsZero() && !r.p.HasFile(ref))
		return nil
	}
	if s.entry.Base.IsZero() {
		if err := r.checkName(ref); err != nil {
			r.withhold(ref, err)
			return nil
		}
	}
	if s.Local, err = r.tx.Local(ref); err != nil {
		r.pulled.Problems = append(r.pulled.Problems, notWritten(ref.Path(), err.Error()))
		return nil
	}
	if err = r.decide(ctx, s); errors.Is(err, pagefiles.ErrTooLarge) {
		r.withhold(ref, err)
		return nil
	}
	return err
}

func (r *reconciler) decide(ctx context.Context, s sides) error {
	switch {
	case !s.Exists() && s.entry.Removed:
		return r.removedHere(s)
	case !s.Exists() && s.theirs.IsZero():
		r.tx.SetBase(s.Ref, s.theirs)
		return nil
	case !s.Exists() && s.entry.Base.IsZero():
		return r.take(s, &r.pulled.Added, addingOnly)
	case !s.Exists():
		return r.take(s, &r.pulled.Updated, pushing)
	}
	if same, err := r.tx.Matches(s.Local, s.theirs); err != nil {
		return err
	} else if same {
		return r.adopt(s)
	}
	unedited, err := r.tx.Matches(s.Local, s.entry.Base)
	switch {
	case err != nil:
		return err
	case s.theirs.IsZero():
		return r.goneThere(ctx, s, unedited)
	case unedited:
		return r.take(s, &r.pulled.Updated, pushing)
	}
	return r.mergeInto(s, s.Local)
}

// take replaces the file with the server's version, if the mode goes that far.
func (r *reconciler) take(s sides, list *[]page.Ref, least mode) error {
	if r.how < least {
		return nil
	}
	*list = append(*list, s.Ref)
	err := r.tx.Checkout(s.Local, s.theirs)
	r.tx.SetBase(s.Ref, s.theirs)
	return err
}

// adopt bases a file on the version that it already says, and takes its bytes.
func (r *reconciler) adopt(s sides) (err error) {
	if r.how >= pushing {
		err = r.tx.Checkout(s.Local, s.theirs)
	}
	r.tx.SetBase(s.Ref, s.theirs)
	return err
}

// mergeInto merges the server's changes into our file, which a pending mv may
// have given another name.
func (r *reconciler) mergeInto(s sides, file store.Local) error {
	merged, err := source.MergeCleanly(r.tx.View, file.Ref, s.entry.Base, file.Data, s.theirs)
	if err == nil && merged == nil {
		r.conflict(s.Ref)
	}
	if merged == nil || r.how < pushing {
		return err
	}
	if err := r.tx.Write(file, merged); err != nil {
		return err
	}
	r.pulled.Merged = append(r.pulled.Merged, file.Ref)
	r.settle(s.Ref, s.theirs, file.Ref != s.Ref)
	return nil
}

// settle bases a page on the server's version.
func (r *reconciler) settle(ref page.Ref, theirs plumbing.Hash, stillRemoved bool) {
	if stillRemoved {
		r.tx.AdvanceBase(ref, theirs)
	} else {
		r.tx.SetBase(ref, theirs)
	}
}

// conflict leaves the file and its base as they are. Background work declares
// none, since nobody would be told.
func (r *reconciler) conflict(ref page.Ref) {
	if !r.tx.Standing(ref).Conflict && r.how != addingOnly {
		r.tx.MarkConflict(ref)
		r.pulled.newConflicts = append(r.pulled.newConflicts, ref)
	}
}

func (r *reconciler) withhold(ref page.Ref, cause error) {
	r.tx.Withhold(ref, cause.Error())
	r.pulled.Problems = append(r.pulled.Problems, notWritten(ref.Path(), cause.Error()))
}

func (r *reconciler) checkName(ref page.Ref) (err error) {
	if r.names == nil {
		if r.names, err = r.p.Spellings(r.tx.View, r.tx.Refs()...); err != nil {
			return err
		}
	}
	return r.names.Check(ref)
}
