package store

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/cache"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/lists"
)

// shelterRef is a tree of the page files that differ from their bases, as we
// last saw them. With the ledger, it is all that .contexo can be made again from.
const shelterRef = "refs/ctx/local/files"

func (o *Objects) sheltered() (map[page.Ref]plumbing.Hash, error) {
	root, err := o.Ref(shelterRef)
	files := map[page.Ref]plumbing.Hash{}
	if err == nil {
		err = o.walkTree("files/", root, func(_ string, e object.TreeEntry) { files[parseFlatName(e.Name)] = e.Hash })
	}
	return files, err
}

// flatName names a page in a tree without folders.
func flatName(ref page.Ref) string { return string(ref.Type) + "-" + string(ref.Slug) }

func parseFlatName(name string) page.Ref {
	kind, slug, _ := strings.Cut(name, "-")
	return page.Ref{Type: page.Type(kind), Slug: page.Slug(slug)}
}

// IsSheltered reports whether [Store.Shelter] has seen these very files or, with nil, any.
func (s *Store) IsSheltered(seen *pagefiles.Snapshot) bool {
	if seen == nil {
		return files.Exists(s.at.CachePath("sheltered"))
	}
	_, ok := cache.ReadFile(s.at.CachePath("sheltered"), seen.Digest)
	return ok
}

// Shelter stores the page files that the server lacks. A stored version that
// someone else has since overwritten or deleted is kept for undo. The caller
// holds the [Store.Lock].
func (s *Store) Shelter(ctx context.Context) error {
	files, err := s.files.Scan()
	if err != nil || s.at.Wiped() {
		return err
	}
	view, err := s.View()
	if err != nil {
		return err
	}
	defer view.Close()
	bases, err := view.Bases()
	if err != nil {
		return err
	}
	gone, err := view.sheltered()
	if err != nil {
		return err
	}
	var edits []FileEdit
	var unseen []page.Ref
	for _, change := range Compare(bases, VersionsOf(files)) {
		if gone[change.Ref] == change.New {
			delete(gone, change.Ref)
		} else if !change.New.IsZero() {
			unseen = append(unseen, change.Ref)
		}
	}
	overwritten, err := view.overwritten(gone, files)
	if err != nil {
		return err
	}
	for ref := range gone {
		edits = append(edits, FileEdit{Path: flatName(ref)})
	}
	stored, err := s.storeFiles(unseen)
	if err = cmp.Or(err, view.keep(ctx, overwritten)); err == nil {
		err = view.editShelter(append(edits, stored...))
	}
	if err == nil {
		cache.WriteFile(s.at.CachePath("sheltered"), files.Digest, nil)
	}
	return err
}

// overwritten picks the versions that left the disk, and not through us.
func (v *View) overwritten(gone map[page.Ref]plumbing.Hash, files *pagefiles.Snapshot) (versions []Local, err error) {
	var trail Trail
	for ref, blob := range gone {
		if file, _ := files.Find(ref); file.Blob == blob {
			continue
		}
		if trail == nil {
			trail = v.store.Trail()
		}
		if slices.ContainsFunc(trail[ref], func(step Step) bool { return step.Replaced == blob }) {
			continue
		}
		data, err := v.Blob(blob)
		if err != nil {
			return nil, err
		}
		versions = append(versions, Local{Ref: ref, Data: data, Blob: blob})
	}
	return versions, nil
}

func (s *Store) storeFiles(refs []page.Ref) ([]FileEdit, error) {
	edits := make([]FileEdit, len(refs))
	return edits, s.inParallel(len(refs), func(o *Objects, i int) error {
		edits[i].Path = flatName(refs[i])
		// A file that has changed again since the scan is seen by the next one.
		data, err := s.files.Read(refs[i])
		if err != nil {
			return nil
		}
		edits[i].Blob, err = o.WriteBlob(data)
		return err
	})
}

func (o *Objects) editShelter(edits []FileEdit) error {
	if len(edits) == 0 {
		return nil
	}
	root, err := o.Ref(shelterRef)
	if err == nil {
		root, err = o.EditTree(root, edits...)
	}
	if err != nil {
		return err
	}
	// Only the holder of our lock moves this ref, so no write need wait for git to start.
	return files.Write(filepath.Join(o.store.at.GitDir, shelterRef), []byte(root.String()+"\n"), 0o644)
}

// RestoreFiles writes every page file that is missing, as we last saw it, and
// counts them.
func (tx *Tx) RestoreFiles() (count int, err error) {
	sheltered, err := tx.sheltered()
	bases, basesErr := tx.Bases()
	if err = cmp.Or(err, basesErr, makePageFolders(tx.store.at)); err != nil {
		return 0, err
	}
	edits := map[page.Ref]edit{}
	for _, base := range bases {
		if !tx.entries[base.Ref].Removed {
			edits[base.Ref] = edit{Blob: base.Blob}
		}
	}
	for ref, blob := range sheltered {
		edits[ref] = edit{Blob: blob, Unpushed: true}
	}
	for ref, e := range edits {
		if _, err := os.Lstat(tx.store.files.Path(ref)); err == nil {
			continue
		}
		if e.Unpushed {
			if e.data, err = tx.Blob(e.Blob); err != nil {
				return 0, err
			}
		}
		e.Revived = true
		if err := tx.queue(ref, plumbing.ZeroHash, e); err != nil {
			return 0, err
		}
	}
	return len(tx.edits), nil
}

// VersionsOf lists the files of a snapshot, for [Compare].
func VersionsOf(files *pagefiles.Snapshot) []Version {
	return lists.Map(files.Files, func(file pagefiles.File) Version { return Version{file.Ref, file.Blob} })
}
