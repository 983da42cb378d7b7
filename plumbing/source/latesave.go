package source

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/source/store"
)

// A late save comes from an editor that opened the file before we last changed
// it. Taken for an edit of the newer text, it would undo that text unseen. The
// `updated` that it still carries tells which version it was made from.

// mostSteps bounds the versions of one page that are read.
const mostSteps = 50

// Origin is the earlier version that a text was made from.
type Origin struct {
	Page *page.Page
	// base was the page's base when that version was first on disk.
	base plumbing.Hash
}

// OriginOf is nil unless text was made from a version that we have since replaced.
func OriginOf(view *store.View, steps []store.Step, text *page.Page) *Origin {
	var origin *Origin
	found := false
	for _, step := range slices.Backward(steps[max(len(steps)-mostSteps, 0):]) {
		before := step.Before(view.Objects, text.Ref)
		after, _ := view.Page(text.Ref, step.Written)
		fromBefore := before != nil && before.Updated.Equal(text.Updated)
		// An edit made with plain git leaves `updated` alone, so only the lines can tell.
		sameStamp := after != nil && after.Updated.Equal(text.Updated)
		if sameStamp && (!fromBefore || !merge.Predates(text.Body, before.Body, after.Body)) {
			if origin == nil {
				return nil
			}
			found = true
		}
		if fromBefore && !found {
			origin, found = &Origin{Page: before}, !sameStamp
		}
		if fromBefore {
			origin.base = step.Base
		}
	}
	return origin
}

// MergeLateSaves puts back what a late save has undone, in the named pages or in
// all. Where both changed the same lines of the server's text, that is a conflict.
func (p *Source) MergeLateSaves(ctx context.Context, refs ...page.Ref) error {
	trail := p.Store.Trail()
	if refs == nil {
		files, err := p.Files.Scan()
		if err != nil {
			return err
		}
		for ref, steps := range trail {
			if file, ok := files.Find(ref); ok && file.Blob != steps[len(steps)-1].Written {
				refs = append(refs, ref)
			}
		}
	}
	view, err := p.Store.View()
	if err != nil {
		return err
	}
	defer view.Close()
	if !slices.ContainsFunc(refs, func(ref page.Ref) bool { return findLateSave(view, trail[ref], ref) != nil }) {
		return nil
	}
	applied, err := p.Update(ctx, func(tx *store.Tx) error {
		trail = p.Store.Trail()
		for _, ref := range refs {
			if late := findLateSave(tx.View, trail[ref], ref); late != nil {
				if err := p.mergeLateSave(tx, late); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return cmp.Or(err, applied.Err())
}

type lateSave struct {
	file   store.Local
	saved  *page.Page
	origin *Origin
	// newer is what it overwrote; nil for a page that had been deleted.
	newer *page.Page
}

func findLateSave(view *store.View, steps []store.Step, ref page.Ref) *lateSave {
	if len(steps) == 0 {
		return nil
	}
	written := steps[len(steps)-1].Written
	file, _ := view.Local(ref)
	entry, err := view.Entry(ref)
	if !file.Exists() || file.Blob == written || err != nil || entry.Removed {
		return nil
	}
	late := &lateSave{file: file}
	if late.saved, err = page.Parse(ref, file.Data); err != nil {
		return nil
	}
	if late.origin = OriginOf(view, steps, late.saved); late.origin == nil {
		return nil
	}
	late.newer, err = view.Page(ref, written)
	switch {
	case err != nil, late.newer == nil && (late.origin.base.IsZero() || entry != store.Entry{}):
		return nil
	case late.newer != nil && page.Same(ref, late.origin.Page.Bytes(), late.newer.Bytes()):
		return nil
	}
	return late
}

func (p *Source) mergeLateSave(tx *store.Tx, late *lateSave) error {
	ref := late.file.Ref
	entry, err := tx.Entry(ref)
	if err != nil {
		return err
	}
	dispute := func() {
		tx.SetBase(ref, late.origin.base)
		tx.Orphan(ref)
		tx.MarkConflict(ref)
	}
	if late.newer == nil {
		p.leaveNotice("%s was saved from a copy made before the team deleted or renamed it.", ref.Path())
		err = tx.Accept(late.file)
		dispute()
		return err
	}
	late.saved.Fill(late.origin.Page)
	result := merge.Pages(late.origin.Page, late.saved, late.newer, merge.Mine)
	if result.Page.Updated.Equal(late.saved.Updated) {
		result.Page.Updated = time.Now().UTC() // or an edit of the result would look late too
	}
	if merged := result.Page.Bytes(); page.Same(ref, merged, late.file.Data) {
		err = tx.Accept(late.file)
	} else {
		err = tx.Write(late.file, merged)
	}
	const wasLate = "%s was saved from a copy made before its last change"
	switch {
	case len(result.Conflicts) == 0:
		p.leaveNotice(wasLate+", and now has both; reload it. To go back on purpose, use `git ctx restore %s`.", ref.Path(), ref.Slug)
	case entry.Base != late.origin.base:
		p.leaveNotice(wasLate+", in the same lines, so it is in conflict.", ref.Path())
		dispute()
	default:
		p.leaveNotice(wasLate+", and wins where both changed the same lines. `git ctx restore %s` has the other text.", ref.Path(), ref.Slug)
	}
	return err
}
