package layout

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/files"
)

func (l *Layout) gitLink() string     { return filepath.Join(l.Dir, ".git") }
func (l *Layout) pendingLink() string { return filepath.Join(l.Dir, "raw", "sessions", "_pending") }
func (l *Layout) npmIgnore() string   { return filepath.Join(l.Dir, ".npmignore") }

// Settle leaves the store in the host's git directory, with .contexo leading to
// it. Each step looks at what is there, so a run that was killed is finished by
// the next.
func (l *Layout) Settle() error {
	if l.settled() {
		return nil
	}
	unlock, err := files.Lock(context.Background(), l.GitDir+".lock", time.Minute)
	if err == nil {
		defer unlock()
		if err = l.moveOldStore(); err == nil {
			err = l.link()
		}
	}
	// Only people and other programs need the links, and the disk may be read-only.
	if err != nil && (l.hasOldStore() || isFolder(l.pendingLink())) {
		return fault.New(fault.Failed, cmp.Or(fault.FixOf(err), "run the command again"),
			"move the store of %s into %s: %w", l.Dir, l.GitDir, err)
	}
	return nil
}

func (l *Layout) settled() bool {
	if !l.HasStore() {
		return !l.hasOldStore()
	}
	return files.Same(files.FollowPointer(l.gitLink(), files.GitFilePrefix), l.GitDir) && l.pendingIsLinked() &&
		files.Exists(l.npmIgnore())
}

func (l *Layout) pendingIsLinked() bool {
	info, err := os.Lstat(l.pendingLink())
	return err == nil && (info.Mode().IsRegular() || files.Same(l.pendingLink(), l.PendingDir()))
}

// link writes .contexo/.git last, which marks the work as done.
func (l *Layout) link() error {
	if !l.HasStore() {
		return nil
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(l.pendingLink()), 0o755), os.MkdirAll(l.PendingDir(), 0o700)); err != nil {
		return err
	}
	// npm reads no info/exclude.
	if err := cmp.Or(files.Write(l.npmIgnore(), []byte("*\n"), 0o644), l.writeInfo(), l.moveOldFiles(), l.linkPending()); err != nil {
		return err
	}
	// An mcp-ctx from before the move can have made an empty folder here.
	if isFolder(l.gitLink()) && !files.Exists(filepath.Join(l.gitLink(), "refs")) {
		_ = os.RemoveAll(l.gitLink())
	}
	return files.WritePointer(l.gitLink(), files.GitFilePrefix, l.GitDir)
}

func (l *Layout) linkPending() error {
	if l.pendingIsLinked() {
		return nil
	}
	if err := os.Remove(l.pendingLink()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if os.Symlink(files.PathFrom(l.pendingLink(), l.PendingDir()), l.pendingLink()) == nil {
		return nil
	}
	// As git does where there are no links.
	return files.WritePointer(l.pendingLink(), "", l.PendingDir())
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

func (l *Layout) writeInfo() error {
	info := filepath.Join(l.GitDir, "info")
	return cmp.Or(
		files.Write(filepath.Join(info, "exclude"), []byte(excludes), 0o644),
		files.Write(filepath.Join(info, "attributes"), []byte("* -text -filter -ident\n"), 0o644),
	)
}
