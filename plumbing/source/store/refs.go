package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// Ref reads one of the store's refs; a missing one is the zero hash.
func (o *Objects) Ref(name string) (plumbing.Hash, error) {
	ref, err := o.storage.Reference(plumbing.ReferenceName(name))
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return plumbing.ZeroHash, nil
	}
	if err != nil {
		return plumbing.ZeroHash, fmt.Errorf("read %s: %w", name, err)
	}
	return ref.Hash(), nil
}

// RefUpdate points a ref at To, or deletes it when To is zero. With From set,
// the ref must still have that value.
type RefUpdate struct {
	Name string
	To   plumbing.Hash
	From *plumbing.Hash
}

// SetRefs moves refs with the git program, whose locks go-git does not respect.
func (s *Store) SetRefs(ctx context.Context, updates ...RefUpdate) error {
	var script strings.Builder
	locked := []string{"HEAD", "packed-refs"}
	for _, u := range updates {
		fmt.Fprintf(&script, "update %s %s", u.Name, u.To)
		if u.From != nil {
			fmt.Fprintf(&script, " %s", u.From)
		}
		script.WriteByte('\n')
		locked = append(locked, u.Name)
	}
	run := func() error {
		// Once files have changed, an interrupt must not stop their record.
		_, err := s.at.StoreGit().WithInput(strings.NewReader(script.String())).Run(context.WithoutCancel(ctx), "update-ref", "--stdin")
		return err
	}
	err := run()
	if err != nil && ClearStaleLocks(s.at.GitDir, locked...) {
		err = run()
	}
	return err
}

// Git holds a ref's lock for a moment; one this old belongs to a killed process.
const staleLockAge = 2 * time.Second

// ClearStaleLocks waits for git's lock on each ref to go, removes those that
// stay, and reports whether there was any.
func ClearStaleLocks(gitDir string, refs ...string) (found bool) {
	for _, ref := range refs {
		path := filepath.Join(gitDir, ref+".lock")
		for {
			info, err := os.Stat(path)
			if err != nil {
				break
			}
			found = true
			if time.Since(info.ModTime()).Abs() > staleLockAge {
				_ = os.Remove(path)
				break
			}
			time.Sleep(20 * time.Millisecond)
		}
	}
	return found
}

// HashText is empty for the zero hash, which stands for none.
func HashText(hash plumbing.Hash) string {
	if hash.IsZero() {
		return ""
	}
	return hash.String()
}
