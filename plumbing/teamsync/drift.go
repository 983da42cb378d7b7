package teamsync

import (
	"context"
	"os"
	"time"

	"gitctx/plumbing/background"
	"gitctx/plumbing/history"
	"gitctx/plumbing/page"
	"gitctx/plumbing/pagediff"
	"gitctx/plumbing/project"
	"gitctx/plumbing/store"
)

// Drifted is a change on the server that the local page lacks.
type Drifted struct {
	By      history.Commit
	Deleted bool
	// Sections says what changed, as in a push preview.
	Sections string
}

// Drift tells whether the server, as last fetched, has changed a page; nil if
// not. It never waits for the network: it starts a fetch, at most once a minute,
// for later reads.
func Drift(ctx context.Context, p *project.Project, ref page.Ref) (*Drifted, error) {
	if os.Getenv("CONTEXO_DRIFT_DISABLE") == "1" {
		return nil, nil
	}
	defer background.StartEvery(p.Workspace, background.Fetch, time.Minute)
	view, err := p.Store.View()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	tip, err := view.Ref(store.ServerRef)
	if _, exception := view.Entries[ref]; err != nil || tip.IsZero() || tip == view.Head && !exception {
		return nil, err
	}
	server, err := view.Pages(tip)
	if err != nil {
		return nil, err
	}
	base, theirs, differs, err := hasDrifted(view, server, ref)
	if err != nil || !differs {
		return nil, err
	}
	drift := &Drifted{Deleted: theirs.IsZero()}
	// A version that does not parse leaves the sections unnamed.
	old, _ := view.Page(ref, base)
	if current, _ := view.Page(ref, theirs); current != nil {
		drift.Sections = pagediff.Compare(old, current).Summary()
	}
	drift.By, _, err = p.History.Last(ctx, tip, ref)
	return drift, err
}
