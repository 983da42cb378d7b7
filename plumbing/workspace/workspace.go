// Package workspace answers "where are we, and who is asking": the host
// repository, its .contexo folder, the settings of both, and the caller.
// Start at [Find].
package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"gitctx/plumbing/fault"
	"gitctx/plumbing/gitcmd"
)

// DirName is the store's folder in the host's main work tree.
const DirName = ".contexo"

// The two ways of being outside a project.
var (
	ErrNoRepository   = errors.New("not inside a git repository")
	ErrNotInitialized = errors.New("git-ctx is not set up in this repository")
)

// Workspace is one host work tree and the store that it shares with the
// repository's other work trees.
type Workspace struct {
	Root   string // top of the host work tree that we are in
	Dir    string // the .contexo folder
	Config Config
	Host   gitcmd.Runner // runs git at Root

	mu       sync.Mutex
	settings gitcmd.Settings
}

// Find opens the project that dir belongs to. In a main work tree it starts no process.
func Find(dir string) (*Workspace, error) {
	w, err := Locate(dir)
	if err != nil {
		return nil, err
	}
	// A .git folder cannot be committed, so a cloned repository cannot pose as
	// a store and choose where pages go.
	if _, err = os.Stat(filepath.Join(w.GitDir(), "HEAD")); err == nil {
		w.Config, err = readConfig(w.configPath())
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.Failed, "run `git ctx init`", "%w", ErrNotInitialized)
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

// GitDir is the store's own git directory.
func (w *Workspace) GitDir() string { return filepath.Join(w.Dir, ".git") }

// PendingDir holds the capture buffers.
func (w *Workspace) PendingDir() string { return filepath.Join(w.Dir, "raw", "sessions", "_pending") }

// StatePath is state.json.
func (w *Workspace) StatePath() string { return filepath.Join(w.Dir, ".sync", "state.json") }

// CachePath names a file that may be deleted or damaged at any moment. Its
// folder may be missing too.
func (w *Workspace) CachePath(name string) string {
	return filepath.Join(w.Dir, ".sync", "cache", name)
}

// LocalPath names a private file that is no cache, such as a lock or a journal.
func (w *Workspace) LocalPath(name string) string { return filepath.Join(w.GitDir(), "ctx", name) }

// CommonDir is the git directory that the host's work trees share.
func (w *Workspace) CommonDir(ctx context.Context) (string, error) {
	dir, err := w.Host.Line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	return filepath.FromSlash(dir), err
}

// Settings is the host's effective git configuration, read once.
func (w *Workspace) Settings(ctx context.Context) (gitcmd.Settings, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var err error
	if w.settings == nil {
		w.settings, err = w.Host.Settings(ctx)
	}
	return w.settings, err
}

// ForgetSettings makes a long-lived process see later changes to git's configuration.
func (w *Workspace) ForgetSettings() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.settings = nil
}
