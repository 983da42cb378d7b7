package edit

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/text/markdown"
)

// Moved is the outcome of [Move].
type Moved struct {
	From page.Ref `json:"from"`
	To   page.Ref `json:"to"`
	// Relinked pages pointed at the old name.
	Relinked []page.Ref `json:"relinked"`
	Warning  string     `json:"warning,omitempty"`
}

// Move renames a page, or changes its type, and updates the links to it. The
// next push sends both names in one commit, so its history follows.
func Move(ctx context.Context, p *source.Source, from, to page.Ref) (*Moved, error) {
	if err := p.MergeLateSaves(ctx); err != nil {
		return nil, err
	}
	moved := &Moved{From: from, To: to, Relinked: []page.Ref{}}
	applied, err := p.Update(ctx, func(tx *store.Tx) error {
		old, err := findExisting(tx.View, from)
		if err != nil {
			return err
		}
		renamed, err := old.require()
		if err != nil {
			return err
		}
		if err := checkMove(p, tx, from, to); err != nil {
			return err
		}
		// A bare slug that another type also has may mean that page.
		r := relinker{from: from, to: to, bySlug: !slices.ContainsFunc(page.Types, func(kind page.Type) bool {
			return kind != from.Type && p.HasFile(page.Ref{Type: kind, Slug: from.Slug})
		})}
		r.relink(renamed)
		renamed.Ref = to
		if _, err := tx.Remove(old.Local, to); err != nil {
			return err
		}
		if err := tx.Put(store.Local{Ref: to}, renamed.Bytes()); err != nil {
			return err
		}
		moved.Relinked, err = r.relinkOthers(ctx, p, tx)
		return err
	})
	moved.Warning = applied.Warning
	return moved, cmp.Or(err, applied.Err())
}

func checkMove(p *source.Source, tx *store.Tx, from, to page.Ref) error {
	if tx.Standing(from).Conflict {
		return fault.New(fault.Conflict, "run `git ctx resolve "+string(from.Slug)+"` first", "%s is in conflict", from.Path())
	}
	if err := checkName(p, tx.View, to); err != nil {
		return err
	}
	target, err := tx.Entry(to)
	if err != nil {
		return err
	}
	onServer, err := tx.HeadPages().Blob(to)
	if movingBack := target.MovedTo == from; p.HasFile(to) || !movingBack && (!onServer.IsZero() || !target.Base.IsZero()) {
		return fault.New(fault.Failed, "choose another name, or remove that page and push first", "%s already exists", to.Path())
	}
	return err
}

type relinker struct {
	from, to   page.Ref
	bySlug     bool
	successors []page.Ref
}

func (r relinker) relinkOthers(ctx context.Context, p *source.Source, tx *store.Tx) ([]page.Ref, error) {
	near, err := p.Catalog.Neighbours(ctx, r.from)
	if err != nil {
		return nil, err
	}
	r.successors = near.Successors
	relinked := []page.Ref{}
	for _, ref := range page.Union(near.Backlinks, near.Successors) {
		old, err := findExisting(tx.View, ref)
		if err != nil || old.page == nil || ref == r.from {
			continue
		}
		r.relink(old.page)
		if page.Same(ref, old.page.Bytes(), old.Data) {
			continue
		}
		old.page.Updated = time.Now().UTC()
		if err := tx.Put(old.Local, old.page.Bytes()); err != nil {
			return nil, err
		}
		relinked = append(relinked, ref)
	}
	return relinked, nil
}

func (r relinker) relink(linking *page.Page) {
	r.rename(linking.Related, r.bySlug)
	r.rename(linking.Sources, r.bySlug)
	r.rename(linking.Supersedes, slices.Contains(r.successors, linking.Ref))
	home := linking.Ref
	if home == r.from {
		home = r.to
	}
	linking.Body = markdown.RewriteLinks(linking.Body, func(link markdown.Link) string {
		if link.Wiki {
			if r.bySlug && page.NameOf(page.LinkedSlug(link)).Matches(r.from) {
				return string(r.to.Slug)
			}
			return link.Target
		}
		target, ok := linking.Follow(link)
		switch {
		case ok && page.Name(target).Matches(r.from):
			target = r.to
		case !ok, home.Type == linking.Type:
			return link.Target
		}
		return home.LinkTo(target)
	})
}

func (r relinker) rename(names []string, bySlug bool) {
	for i, text := range names {
		switch name := page.NameOf(text); {
		case !name.Matches(r.from):
		case name.Type != "":
			names[i] = r.to.Path()
		case bySlug:
			names[i] = string(r.to.Slug)
		}
	}
}
