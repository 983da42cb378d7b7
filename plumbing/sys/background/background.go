// Package background starts work that nobody waits for, as `git ctx background
// JOB`, and keeps such work from piling up.
package background

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/git"
)

// Job names a kind of background work.
type Job string

// The jobs. None prompts, and none rewrites or removes a page file.
const (
	// Fetch learns the server's tip, for drift notices.
	Fetch Job = "fetch"
	// AddNew also writes the pages that are new on the server.
	AddNew Job = "add-new"
	// Refresh does the work on the caches that a hook has no time for.
	Refresh Job = "refresh"
	// Pack compacts the store.
	Pack Job = "pack"
	// Receipts publishes the queued pull receipts.
	Receipts Job = "receipts"
)

// Jobs is the work on one store.
type Jobs struct {
	// State is a folder for locks and stamps, and Dir is where a job starts.
	State, Dir string
}

const longestRun = 10 * time.Minute

func (j Jobs) lockOf(job Job) *flock.Flock {
	return flock.New(filepath.Join(j.State, "job-"+string(job)))
}

// wantedPath is a file that exists from a request for the job until a run begins.
func (j Jobs) wantedPath(job Job) string {
	return filepath.Join(j.State, "wanted-"+string(job))
}

// Start launches job or, if it is running, has it run once more. It is best
// effort, and returns at once.
func (j Jobs) Start(job Job) {
	_ = os.WriteFile(j.wantedPath(job), nil, 0o644)
	lock := j.lockOf(job)
	if free, _ := lock.TryLock(); !free || lock.Unlock() != nil {
		return
	}
	git := git.In(j.Dir)
	// An agent's host may start mcp-ctx by its full path, with a bare PATH.
	if self, err := os.Executable(); err == nil {
		git = git.WithEnv("PATH=" + filepath.Dir(self) + string(os.PathListSeparator) + os.Getenv("PATH"))
	}
	_ = git.Spawn("ctx", "background", string(job))
}

// StartEvery is [Jobs.Start], at most once in each interval.
func (j Jobs) StartEvery(job Job, interval time.Duration) {
	stamp := filepath.Join(j.State, "started-"+string(job))
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() < interval {
		return
	}
	if files.Write(stamp, nil, 0o644) == nil {
		j.Start(job)
	}
}

// Run does the job's work in bounded time, unless another process is doing it.
func (j Jobs) Run(ctx context.Context, job Job, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, longestRun)
	defer cancel()
	for {
		if ran, err := j.runOnce(ctx, job, work); !ran || err != nil {
			return err
		}
		// Looking after the lock is released misses no request.
		if _, err := os.Stat(j.wantedPath(job)); err != nil {
			return nil
		}
	}
}

func (j Jobs) runOnce(ctx context.Context, job Job, work func(context.Context) error) (ran bool, err error) {
	lock := j.lockOf(job)
	// A moment's wait outlasts another process's check in Start.
	waiting, stop := context.WithTimeout(ctx, 20*time.Millisecond)
	defer stop()
	if mine, _ := lock.TryLockContext(waiting, 5*time.Millisecond); !mine {
		return false, nil
	}
	defer func() { _ = lock.Unlock() }()
	if err := os.RemoveAll(j.wantedPath(job)); err != nil {
		return false, err
	}
	return true, work(ctx)
}

// Wait gives running jobs a few seconds to end, before the store is moved or deleted.
func (j Jobs) Wait(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	locks, _ := fs.Glob(os.DirFS(j.State), "job-*")
	for _, name := range locks {
		lock := flock.New(filepath.Join(j.State, name))
		if free, _ := lock.TryLockContext(ctx, 10*time.Millisecond); free {
			_ = lock.Unlock()
		}
	}
}
