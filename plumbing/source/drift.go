package source

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/diff"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/source/history"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/background"
	"gitctx/plumbing/sys/cache"
	"gitctx/plumbing/text/markdown"
)

// Drifts is the changes that the page files lack, by path.
type Drifts map[string]*catalog.Drift

// Drift says, for each page that it concerns, what a late save has undone and what
// the server as last fetched has made of it. It never waits for the network: it
// starts a fetch, at most once a minute, for later reads.
func (p *Source) Drift(ctx context.Context) (Drifts, error) {
	drifts, lateErr := p.undoneByLateSaves(ctx)
	onServer, err := p.newerOnServer(ctx)
	if len(drifts) == 0 {
		drifts = onServer
	} else {
		maps.Copy(drifts, onServer)
	}
	return drifts, cmp.Or(err, lateErr)
}

func (p *Source) newerOnServer(ctx context.Context) (Drifts, error) {
	if os.Getenv("CONTEXO_DRIFT_DISABLE") == "1" {
		return nil, nil
	}
	defer p.Jobs().StartEvery(background.Fetch, time.Minute)
	view, err := p.Store.View()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	tip, err := view.Ref(store.ServerRef)
	if err != nil || tip.IsZero() || tip == view.Head() && len(view.Refs()) == 0 {
		return nil, err
	}
	return p.cachedDrifts("drift", tip.String()+view.ID.String(), func() (Drifts, error) {
		changes, err := view.Behind(tip)
		if err != nil {
			return nil, err
		}
		d := p.newDrifter(view, tip)
		// With no new name on the server, history need not be asked about renames.
		d.renames = slices.ContainsFunc(changes, func(c store.Change) bool { return c.Old.IsZero() })
		for _, change := range changes {
			// A version that does not parse is still news.
			old, _ := view.Page(change.Ref, change.Old)
			current, _ := view.Page(change.Ref, change.New)
			drift := catalog.Drift{Deleted: change.New.IsZero(), Conflict: view.Standing(change.Ref).Conflict}
			if err := d.describe(ctx, &drift, change.Ref, old, current); err != nil {
				return nil, err
			}
			if local, _ := view.Local(change.Ref); local.Blob != change.New && (local.Exists() || !change.Old.IsZero()) {
				d.changed[change.Ref.Path()] = &drift
			}
		}
		return d.all(), nil
	})
}

// undoneByLateSaves costs a stat and a small read, until a file changes.
func (p *Source) undoneByLateSaves(ctx context.Context) (Drifts, error) {
	trail := p.Store.TrailStamp()
	if trail == "" {
		return nil, nil
	}
	files, err := p.Catalog.Digest(ctx)
	if err != nil {
		return nil, err
	}
	return p.cachedDrifts("late-saves", trail+files, func() (Drifts, error) {
		saves, err := p.LateSaves()
		if len(saves) == 0 {
			return nil, err
		}
		view, err := p.Store.View()
		if err != nil {
			return nil, err
		}
		defer view.Close()
		d := p.newDrifter(view, view.Head())
		for ref, late := range saves {
			drift, current := catalog.Drift{LateSave: true, Deleted: late.Merged == nil, Conflict: late.Conflict}, late.Merged
			if late.Conflict {
				current = late.newer
			} else if page.Same(ref, current.Bytes(), late.file.Data) {
				continue
			}
			if err := d.describe(ctx, &drift, ref, late.saved, current); err != nil {
				return nil, err
			}
			d.changed[ref.Path()] = &drift
		}
		return d.all(), nil
	})
}

const driftLayout = "2"

func (p *Source) cachedDrifts(name, key string, find func() (Drifts, error)) (drifts Drifts, err error) {
	key += driftLayout
	if stored, ok := cache.ReadFile(p.CachePath(name), key); ok && (stored == "" || json.Unmarshal([]byte(stored), &drifts) == nil) {
		return drifts, nil
	}
	var stored []byte
	if drifts, err = find(); len(drifts) > 0 {
		stored, _ = json.Marshal(drifts) // only text
	}
	if err == nil {
		cache.WriteFile(p.CachePath(name), key, stored)
	}
	return drifts, err
}

// drifter gathers what newer versions say of their own pages, and of those that they retire.
type drifter struct {
	p                *Source
	view             *store.View
	tip              plumbing.Hash
	renames          bool
	names            func() Spellings
	changed, retired Drifts
}

func (p *Source) newDrifter(view *store.View, tip plumbing.Hash) *drifter {
	return &drifter{p, view, tip, true, sync.OnceValue(func() Spellings {
		all, _ := p.Spellings(view)
		return all
	}), Drifts{}, Drifts{}}
}

// describe fills in how current differs from old. Either may be nil.
func (d *drifter) describe(ctx context.Context, drift *catalog.Drift, ref page.Ref, old, current *page.Page) error {
	if drift.Deleted && d.renames {
		moved, err := d.p.History.Now(ctx, d.tip, ref)
		if err != nil {
			return err
		}
		if !moved.Blob.IsZero() {
			drift.Deleted, drift.RenamedTo = false, moved.Ref
			current, _ = d.view.Page(moved.Ref, moved.Blob)
		}
	}
	if current == nil {
		return ctx.Err()
	}
	current.StripComments()
	drift.Summary = markdown.Shorten(current.Abstract(), 400)
	if old != nil {
		old.StripComments()
		drift.Sections = diff.Compare(old, current).Summary()
	}
	for _, text := range current.Supersedes {
		name := page.NameOf(text)
		if target, ok := name.Pick(d.names().of(name), ref, ref.Type); ok && (old == nil || !target.In(old.Supersedes)) {
			d.retired[target.Path()] = &catalog.Drift{Summary: drift.Summary, SupersededBy: current.Ref, LateSave: drift.LateSave}
		}
	}
	return ctx.Err()
}

func (d *drifter) all() Drifts {
	maps.Copy(d.changed, d.retired)
	return d.changed
}

// LastCommit is the one that last changed a page as pulled or, given its drift, the one behind that.
func (p *Source) LastCommit(ctx context.Context, ref page.Ref, drift *catalog.Drift) (history.Commit, error) {
	view, err := p.Store.View()
	if err != nil {
		return history.Commit{}, err
	}
	defer view.Close()
	tip := view.Head()
	if drift != nil {
		ref = cmp.Or(drift.SupersededBy, ref)
		tip, err = view.Ref(store.ServerRef)
	}
	commit, _, historyErr := p.History.Last(ctx, tip, ref)
	return commit, cmp.Or(err, historyErr)
}
