package teamsync

import (
	"maps"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/lists"
)

// Own is the pages that one connection wrote, as it left them. A page stays its
// own while nothing but a pull has changed the file, so a push of these sends
// no text that someone else typed afterwards. The zero value is ready.
type Own struct {
	mu       sync.Mutex
	versions map[page.Ref]ownVersion
	// path, if set, holds a copy for the connection that follows a restart.
	path string
}

// ownVersion is a file, zero if deleted, and its base at the time.
type ownVersion struct {
	Page       page.Ref
	File, Base plumbing.Hash
}

// Add records pages that the connection has just changed. One that cannot be
// read is not recorded, so a push names it as left out.
func (o *Own) Add(p *source.Source, refs ...page.Ref) {
	view, err := p.Store.View()
	if err != nil {
		return
	}
	defer view.Close()
	var versions []ownVersion
	for _, ref := range refs {
		file, fileErr := view.Local(ref)
		if entry, err := view.Entry(ref); err == nil && fileErr == nil {
			versions = append(versions, ownVersion{ref, file.Blob, entry.Base})
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.record(versions)
}

// AddBatch records the pages of a batch that waits, and keeps all the records
// in a file from now on, until [Own.Release].
func (o *Own) AddBatch(b *Batch, path string) {
	versions := lists.Map(b.Items, func(item Item) ownVersion { return ownVersion{item.Ref, item.file, item.base} })
	o.mu.Lock()
	defer o.mu.Unlock()
	o.path = path
	o.record(versions)
}

// Inherit takes over the wanted pages of the file of [Own.AddBatch], if there is one.
func (o *Own) Inherit(path string, wanted func(page.Ref) bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	var versions []ownVersion
	if !files.ReadJSON(path, &versions) {
		return
	}
	o.path = path
	o.record(slices.DeleteFunc(versions, func(v ownVersion) bool {
		_, newer := o.versions[v.Page]
		return newer || !wanted(v.Page)
	}))
}

// Release stops keeping the records in a file.
func (o *Own) Release() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.path = ""
}

func (o *Own) record(versions []ownVersion) {
	if o.versions == nil {
		o.versions = map[page.Ref]ownVersion{}
	}
	for _, v := range versions {
		o.versions[v.Page] = v
	}
	if o.path == "" {
		return
	}
	// Without the copy, a push after a restart names these pages as left out.
	_ = files.WriteJSON(o.path, slices.Collect(maps.Values(o.versions)), 0o600)
}

func (o *Own) holds(view *store.View, ref page.Ref) bool {
	o.mu.Lock()
	v, written := o.versions[ref]
	o.mu.Unlock()
	if !written {
		return false
	}
	file, err := view.Local(ref)
	switch {
	case err != nil:
		return false
	case !file.Exists():
		// A rename is decided by its new name.
		return v.File.IsZero() && view.Standing(ref).MovedTo == page.Ref{}
	case file.Blob == v.File:
		return true
	}
	// A pull keeps the version that it replaces. An editor does not.
	wrote, err := view.Blob(v.File)
	if err != nil || wrote == nil {
		return false
	}
	if entry, err := view.Entry(ref); err == nil && entry.Base != v.Base {
		wrote, _ = source.MergeCleanly(view, ref, v.Base, wrote, entry.Base)
	}
	return wrote != nil && page.Same(ref, file.Data, wrote)
}

// Others lists the pages that hold unpushed work which is not the connection's.
func (o *Own) Others(p *source.Source) ([]page.Ref, error) {
	return withChanges(p, false, func(view *store.View, c *localChanges) []page.Ref {
		return slices.DeleteFunc(c.refs(), func(ref page.Ref) bool { return o.holds(view, ref) })
	})
}
