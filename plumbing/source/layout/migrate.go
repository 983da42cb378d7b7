package layout

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"gitctx/plumbing/sys/files"
)

// The first release kept the store's repository, the buffers and the caches in
// .contexo itself. Contexo keeps its buffers there too.

// hasOldStore cannot be made true by a commit: git checks out no folder named .git.
func (l *Layout) hasOldStore() bool {
	return isFolder(l.gitLink()) && files.Exists(filepath.Join(l.gitLink(), "objects"))
}

// moveOldStore takes the old store's own lock, so that a transaction of an older
// mcp-ctx ends first. Its later ones fail, and change nothing.
func (l *Layout) moveOldStore() error {
	if !l.hasOldStore() {
		return nil
	}
	unlock, err := files.Lock(context.Background(), filepath.Join(l.gitLink(), "ctx", "lock"), time.Minute)
	if err != nil {
		return err
	}
	defer unlock()
	if runtime.GOOS == "windows" {
		unlock() // a folder with an open file cannot be renamed there
	}
	// Until the old one is gone it is the truth, but another is never deleted.
	if files.Exists(l.GitDir) {
		if _, err := l.SetStoreAside("replaced"); err != nil {
			return err
		}
	}
	if os.Rename(l.gitLink(), l.GitDir) == nil {
		return nil
	}
	// The host's git directory is on another file system.
	partial := l.GitDir + "-partial"
	if err := cmp.Or(os.RemoveAll(partial), os.CopyFS(partial, os.DirFS(l.gitLink()))); err != nil {
		return err
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(l.copiedStore()), 0o755), os.Rename(partial, l.GitDir)); err != nil {
		return err
	}
	return os.Rename(l.gitLink(), l.copiedStore())
}

func (l *Layout) copiedStore() string { return filepath.Join(l.Dir, ".sync", "copied.git") }

// SetStoreAside renames the store's git directory, and gives its new path.
func (l *Layout) SetStoreAside(why string) (string, error) {
	aside := l.GitDir + "-" + why + "-" + time.Now().UTC().Format("20060102-150405.000")
	return aside, os.Rename(l.GitDir, aside)
}

func (l *Layout) moveOldFiles() error {
	sync := filepath.Dir(l.StatePath())
	err := errors.Join(os.RemoveAll(filepath.Join(sync, "cache")), os.RemoveAll(l.copiedStore()))
	if record := filepath.Join(sync, "team-file.json"); files.Exists(record) {
		err = errors.Join(err, moveFile(record, l.LocalPath("team-file.json")))
	}
	if isFolder(l.pendingLink()) {
		err = errors.Join(err, moveFolder(l.pendingLink(), l.PendingDir()))
	}
	return err
}

// moveFolder adds the files of one folder to another.
func moveFolder(from, to string) error {
	entries, err := os.ReadDir(from)
	if err = cmp.Or(err, os.MkdirAll(to, 0o700)); err != nil {
		return err
	}
	for _, entry := range entries {
		move := moveFile
		if entry.IsDir() {
			move = moveFolder
		}
		if err := move(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			return err
		}
	}
	return os.Remove(from)
}

// moveFile keeps the turns of a buffer that is in both places.
func moveFile(from, to string) error {
	if !files.Exists(to) && os.Rename(from, to) == nil {
		return nil
	}
	info, err := os.Lstat(from)
	if err != nil || !info.Mode().IsRegular() {
		return cmp.Or(err, os.Remove(from))
	}
	data, err := os.ReadFile(from)
	there, thereErr := os.ReadFile(to)
	switch {
	case err != nil:
	case errors.Is(thereErr, fs.ErrNotExist):
		err = cmp.Or(files.Write(to, data, 0o600), os.Chtimes(to, time.Time{}, info.ModTime()))
	case thereErr != nil:
		err = thereErr
	case filepath.Ext(to) == ".jsonl" && !bytes.Contains(there, data):
		err = files.Write(to, append(there, data...), 0o600)
	}
	if err != nil {
		return err
	}
	return os.Remove(from)
}
