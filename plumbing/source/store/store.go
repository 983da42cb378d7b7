// Package store is .contexo's git repository: the server's commits as objects,
// the [Ledger] that ties each page file to a server version, and the versions
// kept for undo. Every change goes through [Store.Update], which is atomic
// across crashes. The store never uses the network and never merges.
package store

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/git"
)

// The store's refs. None is ever pushed.
const (
	// ServerRef is the server's tip as last fetched, applied or not.
	ServerRef = "refs/ctx/server"
	// LedgerRef holds the [Ledger].
	LedgerRef = "refs/ctx/local/ledger"
	undoRef   = "refs/ctx/local/undo"
	headRef   = "refs/heads/main"
)

// Store is safe for concurrent use, and beside other processes.
type Store struct {
	at    *layout.Layout
	files *pagefiles.Tree
	trees treeCache
}

// New does no I/O.
func New(at *layout.Layout, files *pagefiles.Tree) *Store {
	return &Store{at: at, files: files}
}

// Create makes the repository and the page folders, or completes them. It
// touches no page.
func Create(ctx context.Context, at *layout.Layout) error {
	// Made any other way, it would name its work tree, which can move.
	if err := InitBare(ctx, at.GitDir); err != nil {
		return err
	}
	return cmp.Or(appendSettings(filepath.Join(at.GitDir, "config")), makePageFolders(at), at.Settle())
}

func makePageFolders(at *layout.Layout) (err error) {
	for _, kind := range page.Types {
		err = cmp.Or(err, os.MkdirAll(filepath.Join(at.Dir, kind.Dir()), 0o755))
	}
	return err
}

// InitBare runs `git init --bare` in the one format that go-git reads, whatever
// the user's defaults are.
func InitBare(ctx context.Context, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	git := git.In(dir).WithEnv("GIT_DEFAULT_HASH=sha1", "GIT_DEFAULT_REF_FORMAT=files")
	_, err := git.Run(ctx, "init", "--quiet", "--bare", "--template=", "--initial-branch=main")
	return err
}

func appendSettings(path string) error {
	config, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// `git init` sets this one, and would fail next time on finding it twice.
	config = bytes.Replace(config, []byte("filemode = true"), []byte("filemode = false"), 1)
	config = bytes.Replace(config, []byte("bare = true"), []byte("bare = false"), 1)
	for _, s := range layout.StoreSettings {
		section, name, _ := strings.Cut(s.Key, ".")
		if line := fmt.Sprintf("\t%s = %s\n", name, s.Value); !bytes.Contains(config, []byte(line)) {
			config = fmt.Appendf(config, "[%s]\n%s", section, line)
		}
	}
	return files.Write(path, config, 0o644)
}

const lockPatience = 2 * time.Minute

// Lock excludes other writers until unlock is called. Never hold it across a
// prompt, the network or a scan for credentials.
func (s *Store) Lock(ctx context.Context) (unlock func(), err error) {
	return s.LockWithin(ctx, lockPatience)
}

// LockWithin is [Store.Lock] for a caller that can do without it.
func (s *Store) LockWithin(ctx context.Context, patience time.Duration) (unlock func(), err error) {
	if unlock, err = files.Lock(ctx, s.at.LocalPath("lock"), patience); err != nil {
		return nil, err
	}
	litter, _ := os.ReadDir(s.at.StagingDir())
	for _, file := range litter {
		_ = os.Remove(filepath.Join(s.at.StagingDir(), file.Name()))
	}
	return unlock, nil
}
