package layout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/files"
)

func (w *Workspace) gitLink() string     { return filepath.Join(w.Dir, ".git") }
func (w *Workspace) pendingLink() string { return filepath.Join(w.Dir, "raw", "sessions", "_pending") }
func (w *Workspace) npmIgnore() string   { return filepath.Join(w.Dir, ".npmignore") }
func (w *Workspace) homeNote() string    { return w.LocalPath("home") }

// SettleLock is beside the store, which settling may move.
func (w *Workspace) SettleLock() string { return w.GitDir() + ".lock" }

// Settle leaves the store in the host's git directory, with .contexo leading to
// it. Each step looks at what is there, so a run that was killed is finished by
// the next.
func (w *Workspace) Settle() error {
	if w.settled() {
		return nil
	}
	unlock, err := files.Lock(context.Background(), w.SettleLock(), time.Minute)
	if err == nil {
		defer unlock()
		if err = w.moveOldStore(); err == nil {
			err = w.link()
		}
	}
	// Only people and other programs need the links, and the disk may be read-only.
	if err != nil && (w.hasOldStore() || isFolder(w.pendingLink())) {
		return fault.New(fault.Failed, cmp.Or(fault.FixOf(err), "run the command again"),
			"move the store of %s into %s: %w", w.Dir, w.Common, err)
	}
	return nil
}

func (w *Workspace) settled() bool {
	if !w.HasStore() {
		return !w.hasOldStore()
	}
	return sameFile(followPointer(w.gitLink(), gitFilePrefix), w.GitDir()) && w.pendingIsLinked() &&
		exists(w.npmIgnore()) && sameFile(followPointer(w.homeNote(), ""), filepath.Dir(w.Dir))
}

func (w *Workspace) pendingIsLinked() bool {
	info, err := os.Lstat(w.pendingLink())
	return err == nil && (info.Mode().IsRegular() || sameFile(w.pendingLink(), w.PendingDir()))
}

// link writes .contexo/.git last, which marks the work as done.
func (w *Workspace) link() error {
	if !w.HasStore() {
		return nil
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(w.pendingLink()), 0o755), os.MkdirAll(w.PendingDir(), 0o700)); err != nil {
		return err
	}
	// npm reads no info/exclude.
	if err := cmp.Or(files.Write(w.npmIgnore(), []byte("*\n"), 0o644), w.writeInfo(), w.moveOldFiles(), w.linkPending()); err != nil {
		return err
	}
	if err := writePointer(w.homeNote(), "", filepath.Dir(w.Dir)); err != nil {
		return err
	}
	// An mcp-ctx from before the move can have made an empty folder here.
	if isFolder(w.gitLink()) && !exists(filepath.Join(w.gitLink(), "refs")) {
		_ = os.RemoveAll(w.gitLink())
	}
	return writePointer(w.gitLink(), gitFilePrefix, w.GitDir())
}

func (w *Workspace) linkPending() error {
	if w.pendingIsLinked() {
		return nil
	}
	if err := os.Remove(w.pendingLink()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if os.Symlink(pathFrom(w.pendingLink(), w.PendingDir()), w.pendingLink()) == nil {
		return nil
	}
	// As git does where there are no links.
	return writePointer(w.pendingLink(), "", w.PendingDir())
}

func writePointer(file, prefix, target string) error {
	return files.Write(file, fmt.Appendf(nil, "%s%s\n", prefix, filepath.ToSlash(pathFrom(file, target))), 0o644)
}

// pathFrom is relative where it can be, so that the repository can be moved or copied.
func pathFrom(file, target string) string {
	dir, err := filepath.EvalSymlinks(filepath.Dir(file))
	real, _ := filepath.EvalSymlinks(target)
	if relative, relErr := filepath.Rel(dir, real); err == nil && relErr == nil {
		return relative
	}
	return target
}

// isFolder does not follow a link.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// Only pages show in `git -C .contexo status`.
const excludes = `/*
!/wiki/
!/raw/
/raw/sessions/_pending
` + files.TempPrefix + "*\n"

func (w *Workspace) writeInfo() error {
	info := filepath.Join(w.GitDir(), "info")
	return cmp.Or(
		files.Write(filepath.Join(info, "exclude"), []byte(excludes), 0o644),
		files.Write(filepath.Join(info, "attributes"), []byte("* -text -filter -ident\n"), 0o644),
	)
}
