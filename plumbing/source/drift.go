package source

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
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
func (p *Project) Drift(ctx context.Context) (Drifts, error) {
	if os.Getenv("CONTEXO_DRIFT_DISABLE") == "1" {
		return Drifts{}, nil
	}
	defer background.StartEvery(p.Workspace, background.Fetch, time.Minute)
	view, err := p.Store.View()
	if err != nil {
		return Drifts{}, err
	}
	defer view.Close()
	tip, err := view.Ref(store.ServerRef)
	if err != nil || tip.IsZero() || tip == view.Head && len(view.Entries) == 0 {
		return Drifts{}, err
	}
	var drifts Drifts
	key := tip.String() + view.ID.String()
	if stored, ok := cache.ReadFile(p.CachePath("drift"), key); ok && json.Unmarshal([]byte(stored), &drifts) == nil {
		return drifts, nil
	}
	if drifts, err = driftsOf(ctx, view, tip); err == nil {
		stored, _ := json.Marshal(drifts) // only text
		cache.WriteFile(p.CachePath("drift"), key, stored)
	}
	return drifts, err
}

// Drifts is the server's changes that the local pages lack.
type Drifts struct {
	// Changed is by path. Retired is by a name in the `supersedes` of a changed page.
	Changed, Retired map[string]catalog.Drift
}

// Of is nil for a page that the server has no news of.
func (d Drifts) Of(ref page.Ref) *catalog.Drift {
	if len(d.Changed)+len(d.Retired) == 0 {
		return nil
	}
	for _, name := range []string{string(ref.Slug), ref.Path()} {
		if drift, ok := d.Retired[strings.ToLower(name)]; ok && drift.SupersededBy != ref {
			return &drift
		}
	}
	if drift, ok := d.Changed[ref.Path()]; ok {
		return &drift
	}
	return nil
}

// MarkDrift tells each entry of its drift. A failure to find out marks none.
func (p *Project) MarkDrift(ctx context.Context, entries []catalog.Entry) {
	if len(entries) == 0 {
		return
	}
	drifts, _ := p.Drift(ctx)
	for i := range entries {
		entries[i].Drift = drifts.Of(entries[i].Ref)
	}
}

func driftsOf(ctx context.Context, view *store.View, tip plumbing.Hash) (Drifts, error) {
	changes, err := view.Behind(tip)
	drifts := Drifts{map[string]catalog.Drift{}, map[string]catalog.Drift{}}
	for _, change := range changes {
		if ctx.Err() != nil {
			return Drifts{}, ctx.Err()
		}
		entry := view.Entries[change.Ref]
		drift := catalog.Drift{Deleted: change.New.IsZero(), Conflict: entry.Conflict}
		// A version that does not parse is still news.
		old, _ := view.Page(change.Ref, change.Old)
		if current, _ := view.Page(change.Ref, change.New); current != nil {
			current.StripComments()
			drift.Summary = markdown.Shorten(current.Abstract(), 400)
			if old != nil {
				old.StripComments()
				drift.Sections = diff.Compare(old, current).Summary()
			}
			for _, name := range current.Supersedes {
				if old == nil || !slices.Contains(old.Supersedes, name) {
					drifts.Retired[strings.ToLower(name)] = catalog.Drift{Summary: drift.Summary, SupersededBy: change.Ref}
				}
			}
		}
		if local, _ := view.Local(change.Ref); local.Blob != change.New && (local.Exists() || !change.Old.IsZero()) {
			drifts.Changed[change.Ref.Path()] = drift
		}
	}
	return drifts, err
}

// DriftedBy is the server commit behind a page's drift.
func (p *Project) DriftedBy(ctx context.Context, ref page.Ref, drift *catalog.Drift) (history.Commit, error) {
	objects := p.Store.Objects()
	defer objects.Close()
	tip, err := objects.Ref(store.ServerRef)
	if err != nil {
		return history.Commit{}, err
	}
	commit, _, err := p.History.Last(ctx, tip, cmp.Or(drift.SupersededBy, ref))
	return commit, err
}
