// Package host is the code repository: where it is, what it has changed, and what
// its team has committed as settings. It knows no pages. Start at [Find].
package host

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"gitctx/plumbing/sys/errorlog"
	"gitctx/plumbing/sys/git"
)

// ErrNoRepository is a folder outside any repository.
var ErrNoRepository = errors.New("not inside a git repository")

const (
	// PagesFolder is the one folder of pages that all work trees share.
	PagesFolder = ".contexo"
	// storeName is in the git directory, out of the reach of `git clean`, and of
	// whatever packs the work tree.
	storeName = "contexo"
)

// Host is one work tree of the code repository.
type Host struct {
	Root   string      // top of the work tree
	Common string      // the git directory that the work trees share
	Git    *git.Folder // runs git at Root
	home   string
}

// PagesDir is where the repository's own pages belong.
func (h *Host) PagesDir() string { return filepath.Join(h.home, PagesFolder) }

// StoreDir is where their git directory belongs.
func (h *Host) StoreDir() string { return filepath.Join(h.Common, storeName) }

// LocalPath names a private file of this clone.
func (h *Host) LocalPath(name string) string { return filepath.Join(h.StoreDir(), "ctx", name) }

// CachePath names a private file that may be deleted or damaged at any moment.
func (h *Host) CachePath(name string) string { return filepath.Join(h.LocalPath("cache"), name) }

// Errors is the log of what failed in a hook.
func (h *Host) Errors() errorlog.Log { return errorlog.Log(h.LocalPath("errors.log")) }

// Range is a stretch of the code's history.
type Range int

const (
	// Branch is the work tree, against the point where it left the default branch.
	Branch Range = iota
	// LastCommit is HEAD against its parent.
	LastCommit
)

// Changes names the files that differ over a range.
func (h *Host) Changes(ctx context.Context, over Range) ([]string, error) {
	if over == LastCommit {
		return h.Git.List(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "HEAD", "--")
	}
	candidates := defaultBranches("origin")
	present, err := h.Git.Line(ctx, append([]string{"for-each-ref", "--format=%(refname)"}, candidates...)...)
	if err != nil {
		return nil, err
	}
	candidates = slices.DeleteFunc(candidates, func(ref string) bool { return !slices.Contains(strings.Fields(present), ref) })
	return h.Git.List(ctx, "diff-index", "--name-only", "-z", "--merge-base", append(candidates, "HEAD")[0], "--")
}

// defaultBranches lists the refs that may be the default branch, the likeliest first.
func defaultBranches(remotes ...string) (refs []string) {
	for _, name := range remotes {
		for _, branch := range []string{"HEAD", "main", "master", "trunk"} {
			refs = append(refs, "refs/remotes/"+name+"/"+branch)
		}
	}
	return append(refs, "refs/heads/main", "refs/heads/master", "refs/heads/trunk")
}
