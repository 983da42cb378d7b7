// Package layout is where one collection of pages keeps its files, and its settings.
package layout

import (
	"path/filepath"

	"gitctx/plumbing/sys/background"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/git"
)

// Layout is a folder of pages, and the git directory of its store.
type Layout struct {
	Dir, GitDir string
	// Git is the user's own, whose identity and network settings the store takes.
	Git *git.Folder
	// ReadOnly means that only a pull changes the pages.
	ReadOnly bool
}

// HasStore reports whether the store's repository exists.
func (l *Layout) HasStore() bool { return files.Exists(filepath.Join(l.GitDir, "HEAD")) }

// Present is false once the store, or the work tree around the pages, has gone
// from under a long-lived process.
func (l *Layout) Present() bool {
	return l.HasStore() && (!l.Wiped() || files.Exists(filepath.Join(l.Git.Dir(), ".git")))
}

// LocalPath names a private file that is no cache, such as a lock or a journal.
func (l *Layout) LocalPath(name string) string { return filepath.Join(l.GitDir, "ctx", name) }

// CachePath names a file that may be deleted or damaged at any moment.
func (l *Layout) CachePath(name string) string { return filepath.Join(l.LocalPath("cache"), name) }

// PendingDir holds the capture buffers.
func (l *Layout) PendingDir() string { return l.LocalPath("pending") }

// DraftsDir holds a folder for each text that is in an editor, or could not be saved from one.
func (l *Layout) DraftsDir() string { return l.LocalPath("drafts") }

// EmbeddedDir is the bare repository that stands in for a server.
func (l *Layout) EmbeddedDir() string { return l.GitDir + ".git" }

// StatePath is state.json.
func (l *Layout) StatePath() string { return filepath.Join(l.Dir, ".sync", "state.json") }

// StagingDir takes new content before it is renamed among the pages, which may be
// on another file system than the git directory.
func (l *Layout) StagingDir() string { return filepath.Join(l.Dir, ".sync", "staging") }

// Jobs is the background work on these pages.
func (l *Layout) Jobs() background.Jobs {
	return background.Jobs{State: l.LocalPath(""), Dir: l.Git.Dir()}
}
