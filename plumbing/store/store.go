// Package store is .contexo's git repository: the server's commits as objects,
// the [Ledger] that ties each page file to a server version, and the versions
// kept for undo. Every change goes through [Store.Update], which is atomic
// across crashes. The store never uses the network and never merges.
package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"gitctx/plumbing/atomicfile"
	"gitctx/plumbing/fault"
	"gitctx/plumbing/gitcmd"
	"gitctx/plumbing/page"
	"gitctx/plumbing/workspace"
	"gitctx/plumbing/worktree"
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
	ws    *workspace.Workspace
	files *worktree.Tree
	trees treeCache
}

// New does no I/O.
func New(ws *workspace.Workspace, files *worktree.Tree) *Store {
	return &Store{ws: ws, files: files}
}

// Only pages show in `git -C .contexo status`.
const excludes = `/*
!/wiki/
!/raw/
/raw/sessions/_pending/
` + atomicfile.TempPrefix + "*\n"

// Create makes the repository and the page folders, or completes them. It
// touches no page.
func Create(ctx context.Context, ws *workspace.Workspace) error {
	for _, kind := range page.Types {
		if err := os.MkdirAll(filepath.Join(ws.Dir, kind.Dir()), 0o755); err != nil {
			return err
		}
	}
	if err := InitRepository(ctx, ws.Dir); err != nil {
		return err
	}
	info := filepath.Join(ws.GitDir(), "info")
	err := errors.Join(
		os.MkdirAll(info, 0o755),
		atomicfile.Write(filepath.Join(info, "exclude"), []byte(excludes), 0o644),
		atomicfile.Write(filepath.Join(info, "attributes"), []byte("* -text -filter -ident\n"), 0o644),
	)
	if err != nil {
		return err
	}
	return appendSettings(filepath.Join(ws.GitDir(), "config"))
}

// InitRepository runs `git init` in the one format that go-git reads, whatever
// the user's defaults are.
func InitRepository(ctx context.Context, dir string, flags ...string) error {
	git := gitcmd.In(dir).WithEnv("GIT_DEFAULT_HASH=sha1", "GIT_DEFAULT_REF_FORMAT=files")
	_, err := git.Run(ctx, append([]string{"init", "--quiet", "--template=", "--initial-branch=main"}, flags...)...)
	return err
}

func appendSettings(path string) error {
	config, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// `git init` sets this one, and would fail next time on finding it twice.
	config = bytes.Replace(config, []byte("filemode = true"), []byte("filemode = false"), 1)
	for _, s := range workspace.StoreSettings {
		section, name, _ := strings.Cut(s.Key, ".")
		if line := fmt.Sprintf("\t%s = %s\n", name, s.Value); !bytes.Contains(config, []byte(line)) {
			config = fmt.Appendf(config, "[%s]\n%s", section, line)
		}
	}
	return atomicfile.Write(path, config, 0o644)
}

const lockPatience = 2 * time.Minute

// Lock excludes other writers until unlock is called. The system releases the
// lock of a killed process. Never hold it across a prompt or the network.
func (s *Store) Lock(ctx context.Context) (unlock func(), err error) {
	staging := s.ws.LocalPath(worktree.StagingDir)
	if err := os.MkdirAll(staging, 0o755); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience,
		fault.New(fault.Failed, "wait for it, or stop it", "another git-ctx process has held the store for %s", lockPatience))
	defer cancel()
	lock := flock.New(s.ws.LocalPath("lock"))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return nil, fmt.Errorf("lock the store: %w", err)
	}
	litter, _ := os.ReadDir(staging)
	for _, file := range litter {
		_ = os.Remove(filepath.Join(staging, file.Name()))
	}
	return func() { _ = lock.Unlock() }, nil
}
