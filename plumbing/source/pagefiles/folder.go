package pagefiles

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"golang.org/x/text/unicode/norm"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/sys/parallel"
)

// Stat is what tells us, and git's index, that a file has not changed.
type Stat struct {
	Size, Modified, Changed int64 // times in nanoseconds
	Inode                   uint64
	Device, UID, GID        uint32
}

// entry is one name in a page folder.
type entry struct {
	name, stem string
	stat       Stat
	blob       plumbing.Hash
	trusted    bool   // blob holds for as long as stat does
	stray      string // why it is no page
	gone       bool
}

func newEntry(name string) entry {
	return entry{name: name, stem: norm.NFC.String(strings.TrimSuffix(name, filepath.Ext(name)))}
}

func compareEntries(a, b entry) int {
	if a.stem != b.stem {
		return strings.Compare(a.stem, b.stem)
	}
	return strings.Compare(a.name, b.name)
}

// folder is one of the four page folders and what we last saw in it.
type folder struct {
	kind           page.Type
	dir, cachePath string

	entries []entry
	stamp   Stat // of the folder itself
	listed  bool // entries has every name for as long as stamp holds
	loaded  bool
	known   bool            // entries is current, but for touched
	touched map[string]bool // file names
}

func (f *folder) changedByOthers() bool {
	stamp, _, _ := statPath(f.dir)
	return stamp != f.stamp
}

func (f *folder) refresh() error {
	if !f.loaded {
		f.loadCache()
		f.loaded = true
	}
	now := time.Now()
	stamp, mode, err := statPath(f.dir)
	if errors.Is(err, fs.ErrNotExist) {
		f.entries, f.stamp, f.listed = nil, Stat{}, false
		clear(f.touched)
		return nil
	}
	if err == nil && !mode.IsDir() {
		err = &fs.PathError{Op: "open", Path: f.dir, Err: errors.New("a page folder must be a real folder, not a link or a file")}
	}
	if err != nil {
		return err
	}
	dir, err := os.Open(f.dir)
	if err != nil {
		return err
	}
	defer dir.Close()

	if f.known && len(f.touched) < 200 {
		f.checkTouched(dir, now)
	} else if err := f.checkAll(dir, stamp, now); err != nil {
		return err
	}
	f.known = true
	clear(f.touched)
	return nil
}

func (f *folder) checkTouched(dir *os.File, now time.Time) {
	for name := range f.touched {
		if ignored(name) {
			continue
		}
		e := newEntry(name)
		f.check(dir, &e, now)
		switch i, found := slices.BinarySearchFunc(f.entries, e, compareEntries); {
		case found && e.gone:
			f.entries = slices.Delete(f.entries, i, i+1)
		case found:
			f.entries[i] = e
		case !e.gone:
			f.entries = slices.Insert(f.entries, i, e)
		}
	}
}

func (f *folder) checkAll(dir *os.File, stamp Stat, now time.Time) error {
	relist := !f.listed || stamp != f.stamp
	if relist {
		if err := f.list(dir); err != nil {
			return err
		}
		f.stamp, f.listed = stamp, files.Settled(stamp.Changed, now)
	}
	const chunk = 512
	changed := make([]bool, len(f.entries)/chunk+1)
	_ = parallel.Each(context.Background(), len(changed), func(c int) error {
		for i := c * chunk; i < min((c+1)*chunk, len(f.entries)); i++ {
			changed[c] = f.check(dir, &f.entries[i], now) || changed[c]
		}
		return nil
	})
	if relist || slices.Contains(changed, true) {
		f.entries = slices.DeleteFunc(f.entries, func(e entry) bool { return e.gone })
		f.saveCache()
	}
	return nil
}

// list reads the folder's names, and keeps what we know of each.
func (f *folder) list(dir *os.File) error {
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return err
	}
	// Most names are known, and already in order.
	unmatched := lists.Set(names)
	f.entries = slices.DeleteFunc(f.entries, func(e entry) bool {
		present := unmatched[e.name]
		delete(unmatched, e.name)
		return !present
	})
	known := len(f.entries)
	for name := range unmatched {
		if !ignored(name) {
			f.entries = append(f.entries, newEntry(name))
		}
	}
	if len(f.entries) > known {
		slices.SortFunc(f.entries, compareEntries)
	}
	return nil
}

// ignored names are neither pages nor meant as pages.
func ignored(name string) bool { return isLitter(name) || name == "_pending" || !isNote(name) }

// check brings e up to date, and reports whether it had to read the file.
func (f *folder) check(dir *os.File, e *entry, now time.Time) bool {
	name := e.name
	stat, mode, err := statAt(dir, name)
	if err == nil && e.trusted && stat == e.stat {
		return false
	}
	wasStray := e.stray != ""
	*e = entry{name: name, stem: e.stem, stat: stat}
	var data []byte
	if err == nil && mode.IsDir() {
		err = errors.New("a folder: pages count only directly inside " + f.kind.Dir())
	}
	if err == nil {
		_, err = page.ParseFileName(f.kind, norm.NFC.String(name))
	}
	if err == nil {
		data, err = readFile(filepath.Join(f.dir, name))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		e.gone = true
	case err != nil:
		e.stray = files.Cause(err).Error()
		return !wasStray
	default:
		e.blob, e.trusted = BlobHash(data), files.Settled(stat.Changed, now)
	}
	return true
}
