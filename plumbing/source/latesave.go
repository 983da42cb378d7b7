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
	found, err := p.LateSaves(refs...)
	if len(found) == 0 {
		return err
	}
	applied, err := p.Update(ctx, func(tx *store.Tx) error {
		trail := p.Store.Trail()
		for ref := range found {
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

// LateSaves finds those that wait to be merged, in the named pages or in all. It changes nothing.
func (p *Source) LateSaves(refs ...page.Ref) (map[page.Ref]*LateSave, error) {
	trail := p.Store.Trail()
	if refs == nil {
		files, err := p.Files.Scan()
		if err != nil {
			return nil, err
		}
		for ref, steps := range trail {
			if file, ok := files.Find(ref); ok && file.Blob != steps[len(steps)-1].Written {
				refs = append(refs, ref)
			}
		}
	}
	if len(refs) == 0 {
		return nil, nil
	}
	view, err := p.Store.View()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	found := map[page.Ref]*LateSave{}
	for _, ref := range refs {
		if late := findLateSave(view, trail[ref], ref); late != nil {
			found[ref] = late
		}
	}
	return found, nil
}

// LateSave is a file that lacks our last change to it, and what merging makes of the two.
type LateSave struct {
	// Merged is nil for a page that had been deleted.
	Merged *page.Page
	// Conflict means that the page will be in conflict with the server's.
	Conflict bool

	file   store.Local
	saved  *page.Page
	origin *Origin
	// newer is what it overwrote; nil for a page that had been deleted.
	newer *page.Page
	// overlaps means that both changed the same lines.
	overlaps bool
	// onServer means that all it overwrote is the server's text.
	onServer bool
}

func findLateSave(view *store.View, steps []store.Step, ref page.Ref) *LateSave {
	if len(steps) == 0 {
		return nil
	}
	written := steps[len(steps)-1].Written
	file, _ := view.Local(ref)
	entry, err := view.Entry(ref)
	if !file.Exists() || file.Blob == written || err != nil || entry.Removed {
		return nil
	}
	late := &LateSave{file: file, Conflict: true}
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
	case late.newer == nil:
		return late
	case page.Same(ref, late.origin.Page.Bytes(), late.newer.Bytes()):
		return nil
	}
	late.saved.Fill(late.origin.Page)
	result := merge.Pages(late.origin.Page, late.saved, late.newer, merge.Mine)
	if result.Page.Updated.Equal(late.saved.Updated) {
		result.Page.Updated = time.Now().UTC() // or an edit of the result would look late too
	}
	late.Merged, late.overlaps = result.Page, len(result.Conflicts) > 0
	late.Conflict = late.overlaps && entry.Base != late.origin.base
	late.onServer = entry.Base == written
	return late
}

func (p *Source) mergeLateSave(tx *store.Tx, late *LateSave) (err error) {
	ref := late.file.Ref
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
	// In a conflict the base goes back to the origin, so the server's text would count as ours if it were merged in now.
	if merged := late.Merged.Bytes(); late.Conflict && late.onServer || page.Same(ref, merged, late.file.Data) {
		err = tx.Accept(late.file)
	} else {
		err = tx.Write(late.file, merged)
	}
	const wasLate = "%s was saved from a copy made before its last change"
	switch {
	case !late.overlaps:
		p.leaveNotice(wasLate+", and now has both; reload it. To go back on purpose, use `git ctx restore %s`.", ref.Path(), ref.Slug)
	case late.Conflict:
		p.leaveNotice(wasLate+", in the same lines, so it is in conflict.", ref.Path())
		dispute()
	default:
		p.leaveNotice(wasLate+", and wins where both changed the same lines. `git ctx restore %s` has the other text.", ref.Path(), ref.Slug)
	}
	return err
}
