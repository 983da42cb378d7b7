package files

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gitctx/plumbing/sys/fault"
)

// ErrBusy is a lock that another process held for as long as we would wait.
var ErrBusy = errors.New("another git-ctx process holds it")

// Lock excludes other processes until unlock is called. The system releases the
// lock of a killed process.
func Lock(ctx context.Context, path string, patience time.Duration) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	held, err := lock.TryLock()
	if !held && err == nil {
		waiting, stop := context.WithTimeout(ctx, patience)
		defer stop()
		held, _ = lock.TryLockContext(waiting, 2*time.Millisecond)
	}
	switch {
	case held:
		return func() { _ = lock.Unlock() }, nil
	case err != nil:
		return nil, fault.New(fault.Failed, "delete "+path+", or make it and its folder yours", "cannot open the lock: %w", err)
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	return nil, fault.New(fault.Failed, "wait for it, or stop it", "waited %s for the lock %s: %w", patience, path, ErrBusy)
}
