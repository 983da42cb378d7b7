package teamsync

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/fault"
	"gitctx/plumbing/history"
	"gitctx/plumbing/merge"
	"gitctx/plumbing/page"
	"gitctx/plumbing/project"
	"gitctx/plumbing/store"
)

// ConflictKind says how the two sides disagree, as a phrase for people.
type ConflictKind string

// The kinds of conflict.
const (
	BothEdited   ConflictKind = "changed on both sides"
	BothCreated  ConflictKind = "created on both sides"
	DeletedThere ConflictKind = "edited here, deleted on the server"
	RemovedHere  ConflictKind = "removed here, edited on the server"
	Unreadable   ConflictKind = "changed on both sides, and one side cannot be read as a page"
)

// Conflict is a page that cannot be pushed until it is resolved.
type Conflict struct {
	page.Ref
	Kind ConflictKind
	// By is the server commit that last changed the page.
	By history.Commit
	// Parts is what disagrees: the whole page, when the sides cannot be compared.
	Parts []merge.Conflict
	// Marked is the merged page with conflict markers, for an editor; nil when
	// the sides cannot be compared.
	Marked []byte

	sides store.Shown
}

// Conflicts describes the open conflicts. It works offline.
func Conflicts(ctx context.Context, p *project.Project) ([]Conflict, error) {
	view, err := p.Store.View()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	var conflicts []Conflict
	for _, ref := range inConflict(view) {
		c, err := describe(view, ref)
		if err == nil {
			c.By, _, err = p.History.Last(ctx, view.Head, ref)
		}
		if err != nil {
			return nil, err
		}
		conflicts = append(conflicts, c)
	}
	return conflicts, nil
}

func describe(view *store.View, ref page.Ref) (Conflict, error) {
	c := Conflict{Ref: ref}
	local, err := view.Local(ref)
	if err != nil {
		return c, err
	}
	theirs, err := view.HeadPages.Blob(ref)
	if err != nil {
		return c, err
	}
	c.sides = store.Shown{Mine: local.Blob, Theirs: theirs}
	base := view.Entries[ref].Base
	t, err := loadThreeWay(view, ref, base, local.Data, theirs)
	if err != nil {
		return c, err
	}
	switch {
	case theirs.IsZero():
		c.Kind = DeletedThere
	case !local.Exists():
		c.Kind = RemovedHere
	case t.unreadable != nil:
		c.Kind = Unreadable
	case base.IsZero():
		c.Kind = BothCreated
	default:
		c.Kind = BothEdited
	}
	if t.mergeable() {
		result := merge.Pages(t.base, t.mine, t.theirs, merge.Markers)
		c.Parts, c.Marked = result.Conflicts, result.Page.Bytes()
		return c, nil
	}
	baseData, baseErr := view.Blob(base)
	theirsData, theirsErr := view.Blob(theirs)
	text := func(data []byte) string { return page.CleanText(string(data)) }
	c.Parts = []merge.Conflict{{Where: "whole page", Base: text(baseData), Mine: text(local.Data), Theirs: text(theirsData)}}
	return c, cmp.Or(baseErr, theirsErr)
}

// MarkShown records that an agent has seen these conflicts, so that its next
// write can resolve them. Pass only those that it was shown in full.
func MarkShown(ctx context.Context, p *project.Project, conflicts []Conflict) error {
	_, err := p.Update(ctx, func(tx *store.Tx) error {
		for _, c := range conflicts {
			entry := tx.Entries[c.Ref]
			local, err := tx.Local(c.Ref)
			if err != nil || !entry.Conflict || local.Blob != c.sides.Mine || entry.Shown.Theirs == c.sides.Theirs && entry.Shown != (store.Shown{}) {
				continue
			}
			if local.Exists() {
				if _, err := tx.WriteBlob(local.Data); err != nil {
					return err
				}
			}
			entry.Shown = c.sides
			tx.Entries[c.Ref] = entry
		}
		return nil
	})
	return err
}

// Resolve decides the conflicting parts for one side, against the server
// version that c describes. The server's other changes are merged in.
func Resolve(ctx context.Context, p *project.Project, c Conflict, favor merge.Favor) error {
	return resolve(ctx, p, c.Ref, func(tx *store.Tx, local store.Local, entry store.Entry) error {
		return choose(tx, local, entry, c.sides.Theirs, favor)
	})
}

// ResolveShown is [Resolve] for an agent: it cannot overrule what it has not seen.
func ResolveShown(ctx context.Context, p *project.Project, ref page.Ref, favor merge.Favor) error {
	return resolve(ctx, p, ref, func(tx *store.Tx, local store.Local, entry store.Entry) error {
		if entry.Shown != (store.Shown{}) {
			return choose(tx, local, entry, entry.Shown.Theirs, favor)
		}
		if favor == merge.Mine {
			return fault.New(fault.Conflict, "call ctx_pull to see it, then resolve it", "you have not been shown the conflict in %s", ref.Path())
		}
		theirs, err := tx.HeadPages.Blob(ref)
		return cmp.Or(err, choose(tx, local, entry, theirs, favor))
	})
}

// ResolveWith takes text that a person made from [Conflict.Marked].
func ResolveWith(ctx context.Context, p *project.Project, c Conflict, text []byte) error {
	resolved, err := page.Parse(c.Ref, text)
	if err != nil {
		return err
	}
	if merge.HasMarkers(resolved.Body) {
		return fault.New(fault.Conflict, "remove the <<<<<<<, ======= and >>>>>>> lines", "%s still has conflict markers", c.Path())
	}
	return resolve(ctx, p, c.Ref, func(tx *store.Tx, local store.Local, _ store.Entry) error {
		if local.Blob != c.sides.Mine {
			return fault.New(fault.Conflict, "run `git ctx resolve` again", "%s changed while you were editing", c.Path())
		}
		return writeResolved(tx, local, resolved, c.sides.Theirs)
	})
}

func resolve(ctx context.Context, p *project.Project, ref page.Ref, decide func(*store.Tx, store.Local, store.Entry) error) error {
	applied, err := p.Update(ctx, func(tx *store.Tx) error {
		entry := tx.Entries[ref]
		if !entry.Conflict {
			return fault.New(fault.Failed, "see the conflicts with `git ctx status`", "%s is not in conflict", ref.Path())
		}
		local, err := tx.Local(ref)
		if err != nil {
			return err
		}
		return decide(tx, local, entry)
	})
	return cmp.Or(err, applied.Err())
}

func choose(tx *store.Tx, local store.Local, entry store.Entry, theirs plumbing.Hash, favor merge.Favor) error {
	t, err := loadThreeWay(tx.View, local.Ref, entry.Base, local.Data, theirs)
	if err == nil && favor == merge.Theirs {
		err = cancelRenameTo(tx, local.Ref)
	}
	switch {
	case err != nil:
		return err
	case t.mergeable():
		return writeResolved(tx, local, merge.Pages(t.base, t.mine, t.theirs, favor).Page, theirs)
	case favor == merge.Mine && entry.Removed && !local.Exists():
		tx.Entries[local.Ref] = store.Entry{Base: theirs, Removed: true, MovedTo: entry.MovedTo}
		return nil
	case favor == merge.Mine:
		tx.Entries[local.Ref] = store.Entry{Base: theirs}
		return nil
	}
	err = tx.Checkout(local, theirs)
	tx.Entries[local.Ref] = store.Entry{Base: theirs}
	return err
}

// cancelRenameTo puts a page back whose new name has been given up to a teammate's page.
func cancelRenameTo(tx *store.Tx, target page.Ref) error {
	for ref, entry := range tx.Entries {
		if entry.MovedTo == target {
			err := tx.Checkout(store.Local{Ref: ref}, entry.Base)
			tx.Entries[ref] = store.Entry{Base: entry.Base, Orphaned: entry.Orphaned}
			return err
		}
	}
	return nil
}

func writeResolved(tx *store.Tx, local store.Local, resolved *page.Page, theirs plumbing.Hash) error {
	data, err := asFile(tx.View, resolved, theirs)
	if err == nil {
		err = tx.Write(local, data)
	}
	if err != nil {
		return fmt.Errorf("resolve %s: %w", local.Ref.Path(), err)
	}
	tx.Entries[local.Ref] = store.Entry{Base: theirs}
	return nil
}

// Settle resolves a conflict with a write, if the write answers all of it as it
// was shown, and reports whether it did. Otherwise it changes nothing.
func Settle(tx *store.Tx, local store.Local, written *page.Page) (bool, error) {
	entry := tx.Entries[local.Ref]
	if !entry.Conflict || entry.Shown == (store.Shown{}) {
		return false, nil
	}
	shown, err := tx.Blob(entry.Shown.Mine)
	if err != nil {
		return false, err
	}
	t, err := loadThreeWay(tx.View, local.Ref, entry.Base, shown, entry.Shown.Theirs)
	switch {
	case err != nil:
		return false, err
	case t.mergeable() && !merge.Settles(t.base, t.mine, written, t.theirs):
		return false, nil
	case t.mergeable():
		written = merge.Pages(t.base, written, t.theirs, merge.Mine).Page
	case shown != nil && page.Same(local.Ref, written.Bytes(), shown):
		return false, nil
	}
	return true, writeResolved(tx, local, written, entry.Shown.Theirs)
}
