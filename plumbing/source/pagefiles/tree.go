// Package pagefiles is the page files on disk. [Tree.Scan] says which exist and
// what they hold, reading only those that changed; [Tree.Swap] replaces one.
// It knows nothing of the server.
package pagefiles

import (
	"crypto"
	"crypto/sha1" //nolint:gosec // git's object names, not a security check
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	githash "github.com/go-git/go-git/v5/plumbing/hash"
	"golang.org/x/sync/errgroup"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/layout"
)

// The git program checks what it fetches for collisions, so go-git may use the
// much faster plain SHA-1.
func init() { _ = githash.RegisterHash(crypto.SHA1, sha1.New) }

// BlobHash is the name that git gives to data.
func BlobHash(data []byte) plumbing.Hash { return plumbing.ComputeHash(plumbing.BlobObject, data) }

// File is a page file within the size limit. It may still fail to parse.
type File struct {
	Ref  page.Ref
	Blob plumbing.Hash
	Stat Stat
}

// Stray is something that cannot be a page.
type Stray = page.ParseError

// Snapshot is the page folders at one moment. It is shared: do not change it.
type Snapshot struct {
	Files  []File // in the order of [page.Ref.Compare]
	Strays []Stray
	// Digest changes exactly when a file of Files comes, goes or changes content.
	Digest string
}

// Find looks a page up.
func (s *Snapshot) Find(ref page.Ref) (File, bool) {
	i, found := slices.BinarySearchFunc(s.Files, ref, func(f File, ref page.Ref) int { return f.Ref.Compare(ref) })
	if !found {
		return File{}, false
	}
	return s.Files[i], true
}

// Tree is the page files of one store. It is safe for concurrent use.
type Tree struct {
	at *layout.Layout

	mu       sync.Mutex
	folders  []*folder // sorted by path
	snapshot *Snapshot
	noted    *Snapshot // for a glance
	oneShot  bool
	watcher  *watcher
}

// New does no I/O.
func New(at *layout.Layout) *Tree {
	t := &Tree{at: at}
	for _, kind := range page.TypesByFolder {
		t.folders = append(t.folders, &folder{
			kind:      kind,
			dir:       filepath.Join(at.Dir, filepath.FromSlash(kind.Dir())),
			cachePath: at.CachePath("files-" + string(kind)),
			touched:   map[string]bool{},
		})
	}
	return t
}

// ScanOnce suits a process that runs one command: after the first scan, files
// that are edited in place by others are not looked for again.
func (t *Tree) ScanOnce() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.oneShot = true
}

// Watch suits a long-lived process: where the system reports every change as
// it happens, a scan looks only at the files named. Elsewhere it looks at all.
func (t *Tree) Watch() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.oneShot = false
	if t.watcher == nil {
		t.watcher = &watcher{}
	}
}

// Close stops watching.
func (t *Tree) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.watcher != nil {
		t.watcher.close()
		t.watcher = nil
	}
}

// Scan gives the current files.
func (t *Tree) Scan() (*Snapshot, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.watcher != nil {
		t.watcher.collect(t.folders)
	}
	var group errgroup.Group
	for _, f := range t.folders {
		if t.watcher == nil && (!t.oneShot || f.changedByOthers()) {
			f.known = false
		}
		if !f.known || len(f.touched) > 0 {
			t.snapshot = nil
			group.Go(f.refresh)
		}
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("scan pages: %w", err)
	}
	if t.snapshot == nil {
		t.snapshot = t.assemble()
		t.dropOutdatedGlance()
	}
	return t.snapshot, nil
}

// Seen is the last scan, or nil if there has been none.
func (t *Tree) Seen() *Snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.snapshot
}

func (t *Tree) assemble() *Snapshot {
	count := 0
	for _, f := range t.folders {
		count += len(f.entries)
	}
	snapshot := &Snapshot{Files: make([]File, 0, count)}
	digest := sha1.New() //nolint:gosec // only detects change
	var record []byte
	for _, f := range t.folders {
		for i := range f.entries {
			e := &f.entries[i]
			if cause := f.strayCause(e); cause != "" {
				snapshot.Strays = append(snapshot.Strays, Stray{Path: f.kind.Dir() + "/" + e.name, Cause: cause})
				continue
			}
			snapshot.Files = append(snapshot.Files, File{Ref: page.Ref{Type: f.kind, Slug: page.Slug(e.stem)}, Blob: e.blob, Stat: e.stat})
			record = append(append(append(record[:0], e.stem...), '/', f.kind[0]), e.blob[:]...)
			digest.Write(record)
		}
	}
	snapshot.Digest = hex.EncodeToString(digest.Sum(nil))
	return snapshot
}

// Path is the page's file on this machine.
func (t *Tree) Path(ref page.Ref) string { return t.folder(ref.Type).path(string(ref.Slug)) }

func (t *Tree) folder(kind page.Type) *folder {
	return t.folders[slices.IndexFunc(t.folders, func(f *folder) bool { return f.kind == kind })]
}
