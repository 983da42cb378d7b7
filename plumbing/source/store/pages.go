package store

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/lists"
)

// Version is a page as one commit has it.
type Version struct {
	Ref  page.Ref
	Blob plumbing.Hash
}

// Change is a page that differs between two commits. A zero hash means absent.
type Change struct {
	Ref      page.Ref
	Old, New plumbing.Hash
}

// Pages is the page folders of one server commit, read as they are needed. The
// zero commit has none.
type Pages struct {
	objects *Objects
	root    plumbing.Hash
	folders map[page.Type]*tree
}

// Pages opens a commit.
func (o *Objects) Pages(commit plumbing.Hash) (*Pages, error) {
	root, err := o.RootTree(commit)
	return &Pages{objects: o, root: root, folders: map[page.Type]*tree{}}, err
}

func (p *Pages) folder(kind page.Type) (*tree, error) {
	if t := p.folders[kind]; t != nil {
		return t, nil
	}
	hash, err := p.objects.folderHash(p.root, kind.Dir())
	if err != nil {
		return nil, err
	}
	t, err := p.objects.tree(kind.Dir()+"/", hash)
	if err != nil {
		return nil, err
	}
	t.sorted.Do(func() { t.separatePages(kind) })
	p.folders[kind] = t
	return t, nil
}

func (t *tree) separatePages(kind page.Type) {
	t.pages = make([]Version, 0, len(t.entries))
	for _, e := range t.entries {
		ref, err := page.ParseFileName(kind, e.Name)
		cause := ""
		switch {
		case e.Mode == filemode.Symlink:
			cause = "a symbolic link"
		case e.Mode == filemode.Submodule:
			cause = "a submodule"
		case !strings.HasSuffix(e.Name, ".md"):
			continue
		case e.Mode == filemode.Dir:
			cause = "a folder"
		case err != nil:
			cause = err.Error()
		default:
			t.pages = append(t.pages, Version{Ref: ref, Blob: e.Hash})
			continue
		}
		// The name is a stranger's, and will be shown.
		name := strings.Trim(strconv.QuoteToASCII(e.Name[:min(len(e.Name), 255)]), `"`)
		t.strays = append(t.strays, pagefiles.Stray{Path: kind.Dir() + "/" + name, Cause: cause})
	}
	slices.SortStableFunc(t.pages, func(a, b Version) int { return a.Ref.Compare(b.Ref) })
	t.pages = slices.CompactFunc(t.pages, func(a, b Version) bool { return a.Ref == b.Ref })
}

// Blob is the commit's version of a page, or the zero hash.
func (p *Pages) Blob(ref page.Ref) (plumbing.Hash, error) {
	t, err := p.folder(ref.Type)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	if i, found := slices.BinarySearchFunc(t.pages, ref, func(v Version, ref page.Ref) int { return v.Ref.Compare(ref) }); found {
		return t.pages[i].Blob, nil
	}
	return plumbing.ZeroHash, nil
}

// All lists the pages, in the order of [page.Ref.Compare].
func (p *Pages) All() ([]Version, error) {
	return gather(p, func(t *tree) []Version { return t.pages })
}

// Strays lists what sits in the page folders but must never be written to disk.
func (p *Pages) Strays() ([]pagefiles.Stray, error) {
	return gather(p, func(t *tree) []pagefiles.Stray { return t.strays })
}

func gather[T any](p *Pages, pick func(*tree) []T) ([]T, error) {
	var parts [][]T
	for _, kind := range page.TypesByFolder {
		t, err := p.folder(kind)
		if err != nil {
			return nil, err
		}
		parts = append(parts, pick(t))
	}
	return slices.Concat(parts...), nil
}

// Since lists the pages that differ from an earlier commit, and the new strays.
// It reads only the folders that differ.
func (p *Pages) Since(earlier *Pages) (changes []Change, strays []pagefiles.Stray, err error) {
	for _, kind := range page.TypesByFolder {
		oldHash, err := p.objects.folderHash(earlier.root, kind.Dir())
		if err != nil {
			return nil, nil, err
		}
		if newHash, err := p.objects.folderHash(p.root, kind.Dir()); err == nil && newHash == oldHash {
			continue
		}
		old, err := earlier.folder(kind)
		if err != nil {
			return nil, nil, err
		}
		current, err := p.folder(kind)
		if err != nil {
			return nil, nil, err
		}
		changes = append(changes, Compare(old.pages, current.pages)...)
		strays = append(strays, lists.Without(current.strays, old.strays)...)
	}
	return changes, strays, nil
}

// Compare lists the differences between two sorted lists of pages.
func Compare(old, current []Version) []Change {
	var changes []Change
	for len(old) > 0 || len(current) > 0 {
		switch {
		case len(old) > 0 && len(current) > 0 && old[0].Ref == current[0].Ref:
			if old[0].Blob != current[0].Blob {
				changes = append(changes, Change{Ref: old[0].Ref, Old: old[0].Blob, New: current[0].Blob})
			}
			old, current = old[1:], current[1:]
		case len(current) == 0 || len(old) > 0 && old[0].Ref.Compare(current[0].Ref) < 0:
			changes = append(changes, Change{Ref: old[0].Ref, Old: old[0].Blob})
			old = old[1:]
		default:
			changes = append(changes, Change{Ref: current[0].Ref, New: current[0].Blob})
			current = current[1:]
		}
	}
	return changes
}
