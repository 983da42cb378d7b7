package store

import (
	"bytes"
	"path/filepath"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"
	"github.com/go-git/go-git/v5/plumbing/object"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/files"
)

// WriteIndex makes git's index match Head, so that `git status` and `git diff`
// in the store show exactly what is unpushed. We never read it.
func (v *View) WriteIndex(snapshot *pagefiles.Snapshot) error {
	idx := &index.Index{Version: 3, Entries: make([]*index.Entry, 0, len(snapshot.Files))}
	err := v.walkTree("", v.headPages.root, func(dir string, e object.TreeEntry) {
		entry := &index.Entry{Name: dir + e.Name, Hash: e.Hash, Mode: e.Mode}
		idx.Entries = append(idx.Entries, entry)
		ref, err := page.ParsePath(entry.Name)
		isFile := e.Mode == filemode.Regular || e.Mode == filemode.Executable
		if err != nil || !isFile || v.entries[ref].Withheld != "" {
			// Never written to disk, so git must not miss it.
			entry.SkipWorktree = true
		} else if file, ok := snapshot.Find(ref); ok && v.isAsPulled(file.Blob, e.Hash) {
			// With the file's times, git need not read it.
			s := file.Stat
			entry.CreatedAt, entry.ModifiedAt = time.Unix(0, max(s.Changed, 0)), time.Unix(0, max(s.Modified, 0))
			entry.Dev, entry.Inode, entry.UID, entry.GID, entry.Size = s.Device, uint32(s.Inode), s.UID, s.GID, uint32(s.Size)
		}
	})
	if err != nil {
		return err
	}
	encoded := bytes.NewBuffer(make([]byte, 0, 128*len(idx.Entries)))
	if err := index.NewEncoder(encoded).Encode(idx); err != nil {
		return err
	}
	return files.Write(filepath.Join(v.store.at.GitDir, "index"), encoded.Bytes(), 0o644)
}

// isAsPulled reports whether a file is exactly what a pull makes of a version.
func (v *View) isAsPulled(file, version plumbing.Hash) bool {
	if file == version {
		return true
	}
	data, err := v.Blob(version)
	return err == nil && pagefiles.BlobHash(page.AsPulled(data)) == file
}
