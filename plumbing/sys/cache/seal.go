package cache

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// seal is the modification time that every user leaves on the file. SQLite has
// no checksums, so overwritten bytes can give wrong answers and no error; a
// file that nobody is using and that bears another time was written by
// something else.
const seal = 1_000_000_000

type condition int

const (
	missing condition = iota
	unsealed
	sealed
)

func (d *DB) condition() condition {
	info, err := os.Stat(d.path)
	switch {
	case err != nil || !info.Mode().IsRegular():
		return missing
	case info.ModTime().Unix() != seal:
		return unsealed
	}
	return sealed
}

func (d *DB) seal() error { return os.Chtimes(d.path, time.Time{}, time.Unix(seal, 0)) }

// acquire makes sure that there is a file to trust, and holds the lock that its
// users share. Only the sole holder of that lock makes a new file.
func (d *DB) acquire(ctx context.Context) (release func(), err error) {
	lock := flock.New(d.path + ".lock")
	for {
		held, err := d.tryAcquire(ctx, lock)
		if err != nil {
			return nil, fmt.Errorf("open the cache: %w", err)
		}
		if held {
			break
		}
		if err := pause(ctx); err != nil {
			return nil, err
		}
	}
	return func() {
		if d.condition() == unsealed {
			_ = d.seal() // at worst, the next user makes the file again
		}
		_ = lock.Unlock()
	}, nil
}

func (d *DB) tryAcquire(ctx context.Context, lock *flock.Flock) (bool, error) {
	if d.condition() != sealed {
		if err := d.renewIfIdle(ctx, lock); err != nil {
			return false, err
		}
	}
	held, err := lock.TryRLock()
	if held && d.condition() == missing {
		return false, lock.Unlock()
	}
	return held, err
}

func (d *DB) renewIfIdle(ctx context.Context, lock *flock.Flock) error {
	if err := os.MkdirAll(filepath.Dir(d.path), 0o777); err != nil {
		return err
	}
	idle, err := lock.TryLock()
	if !idle {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	if d.condition() == sealed {
		return nil
	}
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if err := os.RemoveAll(d.path + suffix); err != nil {
			return err
		}
	}
	db, err := open(d.path, "rwc")
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, fmt.Sprintf(
		"PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; BEGIN; %s\n; PRAGMA user_version = %d; COMMIT",
		d.schema, d.version()))
	if err = errors.Join(err, db.Close()); err != nil {
		return err
	}
	return d.seal()
}

func (d *DB) discard() error {
	if err := os.Remove(d.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("renew the cache: %w", err)
	}
	return nil
}
