// Package background starts work that nobody waits for, as `git ctx background
// JOB`, and keeps such work from piling up.
package background

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gitctx/plumbing/atomicfile"
	"gitctx/plumbing/gitcmd"
	"gitctx/plumbing/workspace"
)

// Job names a kind of background work.
type Job string

// The jobs. None prompts, and none rewrites or removes a page file.
const (
	// Fetch learns the server's tip, for drift notices.
	Fetch Job = "fetch"
	// AddNew also writes the pages that are new on the server.
	AddNew Job = "add-new"
	// Pack compacts the store.
	Pack Job = "pack"
)

const longestRun = 10 * time.Minute

func lockOf(ws *workspace.Workspace, job Job) *flock.Flock {
	return flock.New(ws.LocalPath("job-" + string(job)))
}

// Start launches job unless it is running. It is best effort, and returns at once.
func Start(ws *workspace.Workspace, job Job) {
	lock := lockOf(ws, job)
	if free, _ := lock.TryLock(); !free || lock.Unlock() != nil {
		return
	}
	git := gitcmd.In(ws.Root)
	// An agent's host may start mcp-ctx by its full path, with a bare PATH.
	if self, err := os.Executable(); err == nil {
		git = git.WithEnv("PATH=" + filepath.Dir(self) + string(os.PathListSeparator) + os.Getenv("PATH"))
	}
	_ = git.Spawn("ctx", "background", string(job))
}

// StartEvery is [Start], at most once in each interval.
func StartEvery(ws *workspace.Workspace, job Job, interval time.Duration) {
	stamp := ws.LocalPath("started-" + string(job))
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() < interval {
		return
	}
	if atomicfile.Write(stamp, nil, 0o644) == nil {
		Start(ws, job)
	}
}

// Run does the job's work in bounded time, unless another process is doing it.
func Run(ctx context.Context, ws *workspace.Workspace, job Job, work func(context.Context) error) error {
	lock := lockOf(ws, job)
	// A moment's wait outlasts another process's check in Start.
	waiting, stop := context.WithTimeout(ctx, 20*time.Millisecond)
	defer stop()
	if mine, _ := lock.TryLockContext(waiting, 5*time.Millisecond); !mine {
		return nil
	}
	defer func() { _ = lock.Unlock() }()
	ctx, cancel := context.WithTimeout(ctx, longestRun)
	defer cancel()
	return work(ctx)
}
