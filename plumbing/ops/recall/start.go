package recall

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/sys/background"
)

// indexedAhead is the size of a store from which the first prompt should not be the one to index it.
const indexedAhead = 200

// Start is what an agent is handed when a session begins.
type Start struct {
	Session string
	library.Overview
	// Incomplete means that the index is still being built.
	Incomplete bool
	// Resumed means that the session has had the index, and Pages are only what is new since.
	Resumed bool
}

// Starts gives the index, with what has arrived since the last session began; nil
// if there is nothing that the listener lacks.
func (a Agent) Starts(ctx context.Context) (*Start, error) {
	l, told := a.Library, a.memory(a.Library.Host)
	marker := l.Host.CachePath("last-session")
	resumed := told.has("index")
	if resumed {
		marker = told.path("index")
	}
	var since time.Time
	if info, err := os.Stat(marker); err == nil {
		since = info.ModTime()
	}
	overview, err := l.Index(ctx, since)
	if errors.Is(err, library.ErrIncomplete) && !resumed {
		return &Start{Session: a.Session, Incomplete: true}, nil
	}
	if overview.Total > indexedAhead {
		l.Home.Jobs().StartEvery(background.Refresh, 10*time.Second)
	}
	if err != nil || resumed && overview.New == 0 || !resumed && !told.claim("index") {
		return nil, err
	}
	if resumed {
		arrived := slices.DeleteFunc(overview.Pages, func(p library.Listed) bool { return !p.New })
		overview = library.Overview{Pages: arrived, Total: overview.New, New: overview.New}
	}
	// The file system dates the marker, as it does the pages.
	_ = os.WriteFile(marker, []byte("\n"), 0o600)
	return &Start{Session: a.Session, Overview: overview, Resumed: resumed}, nil
}
