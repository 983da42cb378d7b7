// Package layout answers "where are we, and who is asking": the host
// repository, its .contexo folder, the settings of both, and the caller.
// Start at [Find].
package layout

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"sync"

	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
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
	Root   string     // top of the host work tree that we are in
	Dir    string     // the .contexo folder
	Common string     // the git directory that the host's work trees share
	Host   git.Runner // runs git at Root

	mu       sync.Mutex
	settings git.Settings
}

// Find opens the project that dir belongs to. It starts no process.
func Find(dir string) (*Workspace, error) {
	w, err := Locate(dir)
	if err != nil {
		return nil, err
	}
	// A git directory cannot be committed, so a cloned repository cannot pose as
	// a store and choose where pages go.
	if err = fs.ErrNotExist; w.HasStore() {
		_, err = w.CurrentConfig()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.Failed, "run `git ctx init`", "%w", ErrNotInitialized)
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

// storeName is the store's git directory within the host's. What is there is
// out of the reach of `git clean`, and of whatever packs the work tree.
const storeName = "contexo"

// HasStore reports whether the store's repository exists.
func (w *Workspace) HasStore() bool { return exists(filepath.Join(w.GitDir(), "HEAD")) }

// GitDir is the store's own git directory.
func (w *Workspace) GitDir() string { return filepath.Join(w.Common, storeName) }

// PendingDir holds the capture buffers.
func (w *Workspace) PendingDir() string { return w.LocalPath("pending") }

// DraftsDir holds a folder for each text that is in an editor, or could not be saved from one.
func (w *Workspace) DraftsDir() string { return w.LocalPath("drafts") }

// StatePath is state.json.
func (w *Workspace) StatePath() string { return filepath.Join(w.Dir, ".sync", "state.json") }

// CachePath names a file that may be deleted or damaged at any moment. Its
// folder may be missing too.
func (w *Workspace) CachePath(name string) string { return filepath.Join(w.LocalPath("cache"), name) }

// StagingDir takes new content before it is renamed into .contexo, which may be
// on another file system than the git directory. It may be missing.
func (w *Workspace) StagingDir() string { return filepath.Join(w.Dir, ".sync", "staging") }

// LocalPath names a private file that is no cache, such as a lock or a journal.
func (w *Workspace) LocalPath(name string) string { return filepath.Join(w.GitDir(), "ctx", name) }

// Settings is the host's effective git configuration, read once.
func (w *Workspace) Settings(ctx context.Context) (git.Settings, error) {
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

// Present is false once the store or the work tree has gone from under a long-lived process.
func (w *Workspace) Present() bool {
	return w.HasStore() && (!w.Wiped() || exists(filepath.Join(w.Root, ".git")))
}
