package source

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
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

// Drift says, for each page that it concerns, what the server as last fetched has
// made of it. It never waits for the network: it starts a fetch, at most once a
// minute, for later reads.
func (p *Source) Drift(ctx context.Context) (Drifts, error) {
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
	var drifts Drifts
	key := tip.String() + view.ID.String()
	if stored, ok := cache.ReadFile(p.CachePath("drift"), key); ok && json.Unmarshal([]byte(stored), &drifts) == nil {
		return drifts, nil
	}
	if drifts, err = p.driftsAt(ctx, view, tip); err == nil {
		stored, _ := json.Marshal(drifts) // only text
		cache.WriteFile(p.CachePath("drift"), key, stored)
	}
	return drifts, err
}

// Drifts is the server's changes that the local pages lack, by path.
type Drifts map[string]*catalog.Drift

func (p *Source) driftsAt(ctx context.Context, view *store.View, tip plumbing.Hash) (Drifts, error) {
	changes, err := view.Behind(tip)
	drifts, retired := Drifts{}, Drifts{}
	names := sync.OnceValue(func() Spellings {
		all, _ := p.Spellings(view)
		return all
	})
	for _, change := range changes {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		entry := view.Standing(change.Ref)
		drift := &catalog.Drift{Deleted: change.New.IsZero(), Conflict: entry.Conflict}
		// A version that does not parse is still news.
		old, _ := view.Page(change.Ref, change.Old)
		if current, _ := view.Page(change.Ref, change.New); current != nil {
			current.StripComments()
			drift.Summary = markdown.Shorten(current.Abstract(), 400)
			if old != nil {
				old.StripComments()
				drift.Sections = diff.Compare(old, current).Summary()
			}
			for _, text := range current.Supersedes {
				name := page.NameOf(text)
				if target, ok := name.Pick(names().of(name), change.Ref, change.Ref.Type); ok && (old == nil || !target.In(old.Supersedes)) {
					retired[target.Path()] = &catalog.Drift{Summary: drift.Summary, SupersededBy: change.Ref}
				}
			}
		}
		if local, _ := view.Local(change.Ref); local.Blob != change.New && (local.Exists() || !change.Old.IsZero()) {
			drifts[change.Ref.Path()] = drift
		}
	}
	maps.Copy(drifts, retired)
	return drifts, err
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
