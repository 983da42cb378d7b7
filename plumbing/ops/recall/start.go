package recall

import (
	"context"
	"os"
	"time"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source"
)

// AtStart gives the index, with what has arrived since the last session began,
// and tells the model its session id. When the host has emptied the context,
// as compaction does, pass emptied: everything may then be said again. A session
// that is only resumed still has what it was told.
func AtStart(ctx context.Context, p *source.Project, sessionID string, emptied bool) (string, error) {
	told := memoryOf(p.Workspace, sessionID)
	if emptied {
		told.forget()
	}
	if !told.claim("index") {
		return "", nil
	}
	marker := p.CachePath("last-session")
	var since time.Time
	if info, err := os.Stat(marker); err == nil {
		since = info.ModTime()
	}
	// The file system dates the marker, as it does the pages.
	_ = os.WriteFile(marker, []byte("\n"), 0o600)
	overview, err := library.Index(ctx, p, since)
	if err != nil {
		return "", err
	}
	return report.SessionStart(sessionID, overview), nil
}
