package recall

import (
	"context"
	"errors"
	"os"
	"time"

	"gitctx/plumbing/ops/library"
)

// Start is what an agent is handed when a session begins.
type Start struct {
	Session string
	library.Overview
	// Incomplete means that the index is still being built.
	Incomplete bool
}

// AtStart gives the index, with what has arrived since the last session began; nil
// if the session has had it. When the host has emptied the context, as compaction
// does, pass emptied: everything may then be said again.
func AtStart(ctx context.Context, l *library.Library, sessionID string, emptied bool) (*Start, error) {
	told := memoryOf(l.Host, sessionID)
	if emptied {
		told.forget()
	}
	if told.has("index") {
		return nil, nil
	}
	marker := l.Host.CachePath("last-session")
	var since time.Time
	if info, err := os.Stat(marker); err == nil {
		since = info.ModTime()
	}
	overview, err := l.Index(ctx, since)
	if errors.Is(err, library.ErrIncomplete) {
		return &Start{Session: sessionID, Incomplete: true}, nil
	}
	if err != nil || !told.claim("index") {
		return nil, err
	}
	// The file system dates the marker, as it does the pages.
	_ = os.WriteFile(marker, []byte("\n"), 0o600)
	return &Start{Session: sessionID, Overview: overview}, nil
}
