// Package edit changes page files on this machine: writing, editing,
// removing, renaming and restoring. Nothing here uses the network. Every write
// ends in save, which applies the gates and keeps the replaced version.
package edit

import (
	"cmp"
	"context"
	"errors"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/diff"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/text/secrets"
)

// Written is the outcome of a change to one page.
type Written struct {
	page.Ref
	Created   bool `json:"created"`
	Unchanged bool `json:"unchanged"`
	// Revived means that the page had been deleted or renamed since it was read.
	Revived bool `json:"revived,omitzero"`
	// Merged means that the page had changed since it was read, and has both changes.
	Merged bool `json:"merged"`
	// Resolved means that the write settled the page's conflict; InConflict that one remains.
	Resolved        bool     `json:"resolved"`
	InConflict      bool     `json:"in_conflict"`
	RemovedSections []string `json:"removed_sections"`
	// AddedSection is the heading that an edit of one section did not find.
	AddedSection string `json:"added_section,omitempty"`
	// Local means that the page is marked private or draft; Shared, that the server has a copy of such a page.
	Local  bool `json:"local,omitzero"`
	Shared bool `json:"shared,omitzero"`
	// Similar pages look like duplicates of a new one.
	Similar []catalog.Entry `json:"similar"`
	// Warning reads "index regen failed: ..." when only that went wrong.
	Warning string `json:"warning,omitempty"`
}

// existing is what a write finds.
type existing struct {
	store.Local
	// page is nil for a new page, and for a file that does not parse.
	page       *page.Page
	unreadable error
}

// compose makes the new page from the old, which it must not change.
type compose func(view *store.View, old existing) (*page.Page, error)

// save composes and checks the page without the lock, since a scan for
// credentials can be slow, and starts again if the file changed meanwhile.
func save(ctx context.Context, p *source.Source, session *Session, ref page.Ref, compose compose) (*Written, error) {
	secrets.Warm()
	defaults, err := p.Defaults(ctx)
	if err != nil {
		return nil, err
	}
	for {
		if err := p.MergeLateSaves(ctx, ref); err != nil {
			return nil, err
		}
		written := &Written{Ref: ref}
		old, draft, err := prepare(p, written, defaults, compose)
		if err != nil {
			return nil, err
		}
		applied, err := p.Update(ctx, func(tx *store.Tx) error { return commit(p, tx, session, written, old, draft) })
		if err = cmp.Or(err, applied.Err()); err == nil {
			written.Warning = applied.Warning
			return written, nil
		}
		if !errors.Is(err, pagefiles.ErrChanged) || ctx.Err() != nil {
			return nil, err
		}
	}
}

func prepare(p *source.Source, written *Written, defaults *page.Page, compose compose) (old existing, draft *page.Page, err error) {
	view, err := p.Store.View()
	if err != nil {
		return old, nil, err
	}
	defer view.Close()
	if old, err = findExisting(view, written.Ref); err == nil {
		draft, err = compose(view, old)
	}
	if err != nil {
		return old, nil, err
	}
	written.Created = old.page == nil && !old.Exists()
	written.Local = draft.IsLocal()
	written.Shared = written.Local && view.IsShared(old.Ref)
	draft.Fill(old.page)
	if written.Unchanged = old.Exists() && page.Same(old.Ref, draft.Bytes(), old.Data); written.Unchanged {
		return old, draft, nil
	}
	draft.Updated = time.Now().UTC()
	if draft.Fill(defaults); written.Created && draft.Created.Equal(defaults.Created) {
		draft.Created = draft.Updated
	}
	if old.page != nil {
		written.RemovedSections = diff.Compare(old.page, draft).Removed()
	}
	return old, draft, admit(view, old.Local, draft.Bytes())
}

func commit(p *source.Source, tx *store.Tx, session *Session, written *Written, old existing, draft *page.Page) error {
	if now, err := tx.Local(old.Ref); err != nil || now.Blob != old.Blob {
		return cmp.Or(err, pagefiles.ErrChanged)
	}
	_, written.InConflict = tx.ConflictOver(old.Ref)
	if written.Unchanged {
		return nil
	}
	if written.Created {
		if err := checkName(p, tx.View, old.Ref); err != nil {
			return err
		}
	}
	if session != nil {
		var err error
		if written.Resolved, err = session.Conflicts.Settle(tx, old.Local, draft); written.Resolved || err != nil {
			written.InConflict = false
			return err
		}
	}
	return tx.Put(old.Local, draft.Bytes())
}

func findExisting(view *store.View, ref page.Ref) (existing, error) {
	local, err := view.Local(ref)
	if err != nil {
		return existing{}, fault.New(fault.Failed, "move that file away, or repair it", "%w", err)
	}
	old := existing{Local: local}
	if local.Exists() {
		old.page, old.unreadable = page.Parse(ref, local.Data)
		return old, nil
	}
	// A file that is merely missing is still the team's page.
	entry, err := view.Entry(ref)
	if err == nil && !entry.Removed {
		if old.page, err = view.Page(ref, entry.Base); errors.As(err, new(*page.ParseError)) {
			err = nil
		}
	}
	return old, err
}

func (e existing) require() (*page.Page, error) {
	switch {
	case e.unreadable != nil:
		return nil, fault.New(fault.Failed, "correct that line, or write the page again whole", "%w", e.unreadable)
	case e.page == nil:
		return nil, fault.New(fault.Failed, "see the pages with `git ctx ls`", "%w at %s", source.ErrNoPage, e.Ref.Path())
	}
	return e.page.Clone(), nil
}

func checkName(p *source.Source, view *store.View, ref page.Ref) error {
	names, err := p.Spellings(view, ref)
	if err != nil {
		return err
	}
	return names.Check(ref)
}

func tooLarge(ref page.Ref) error {
	return fault.New(fault.Failed, "split it into several pages", "%s: %w", ref.Path(), pagefiles.ErrTooLarge)
}

// admit refuses a page that is too large, or that adds a credential.
func admit(view *store.View, old store.Local, data []byte) error {
	if len(data) > page.MaxSize {
		return tooLarge(old.Ref)
	}
	leaks, err := source.Leaks(old.Ref.Path(), string(data), func() ([]byte, error) {
		entry, err := view.Entry(old.Ref)
		if err != nil {
			return nil, err
		}
		return view.Blob(entry.Base)
	})
	return cmp.Or(err, source.Refuse(leaks))
}

// Update changes an existing page through a function, which may be called more than once.
func Update(ctx context.Context, p *source.Source, ref page.Ref, change func(*page.Page) error) (*Written, error) {
	return save(ctx, p, nil, ref, func(_ *store.View, old existing) (*page.Page, error) {
		draft, err := old.require()
		if err != nil {
			return nil, err
		}
		return draft, change(draft)
	})
}
