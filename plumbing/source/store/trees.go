package store

import (
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"gitctx/plumbing/source/pagefiles"
)

// tree is a decoded tree object. It is shared, and never changed.
type tree struct {
	hash    plumbing.Hash
	entries []object.TreeEntry

	// For a page folder, filled on first use.
	sorted sync.Once
	pages  []Version
	strays []pagefiles.Stray
}

// treeCache keeps the last two trees seen at each path: a page folder is large,
// and an operation keeps comparing one version of it with the next.
type treeCache struct {
	mu     sync.Mutex
	recent map[string][2]*tree
}

func (c *treeCache) get(path string, hash plumbing.Hash) *tree {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range c.recent[path] {
		if t != nil && t.hash == hash {
			return t
		}
	}
	return nil
}

func (c *treeCache) put(path string, t *tree) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.recent == nil || len(c.recent) > 64 {
		c.recent = map[string][2]*tree{}
	}
	c.recent[path] = [2]*tree{t, c.recent[path][0]}
}

// tree reads the tree at path; the zero hash gives an empty one.
func (o *Objects) tree(path string, hash plumbing.Hash) (*tree, error) {
	if hash.IsZero() {
		return &tree{}, nil
	}
	if t := o.store.trees.get(path, hash); t != nil {
		return t, nil
	}
	encoded, err := o.read(plumbing.TreeObject, hash)
	if err != nil {
		return nil, err
	}
	var decoded object.Tree
	if err := decoded.Decode(encoded); err != nil {
		return nil, err
	}
	t := &tree{hash: hash, entries: decoded.Entries}
	o.store.trees.put(path, t)
	return t, nil
}

func (t *tree) subtree(name string) plumbing.Hash {
	for _, e := range t.entries {
		if e.Name == name && e.Mode == filemode.Dir {
			return e.Hash
		}
	}
	return plumbing.ZeroHash
}

// RootTree is a commit's tree; the zero hash gives the zero hash.
func (o *Objects) RootTree(commit plumbing.Hash) (plumbing.Hash, error) {
	if commit.IsZero() {
		return plumbing.ZeroHash, nil
	}
	c, err := o.Commit(commit)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return c.TreeHash, nil
}

// folderHash finds a folder below a root tree.
func (o *Objects) folderHash(root plumbing.Hash, dir string) (plumbing.Hash, error) {
	hash, path := root, ""
	for name := range strings.SplitSeq(dir, "/") {
		t, err := o.tree(path, hash)
		if err != nil {
			return plumbing.ZeroHash, err
		}
		hash, path = t.subtree(name), path+name+"/"
	}
	return hash, nil
}

// FileEdit sets the file at Path, or removes it when Blob is zero.
type FileEdit struct {
	Path string
	Blob plumbing.Hash
}

// EditTree stores a copy of the root tree with edits made. Everything else in
// it is carried along.
func (o *Objects) EditTree(root plumbing.Hash, edits ...FileEdit) (plumbing.Hash, error) {
	hash, err := o.editTree("", root, edits)
	if hash.IsZero() && err == nil {
		return o.write((&object.Tree{}).Encode)
	}
	return hash, err
}

// editTree returns the zero hash for a tree that ends up empty.
func (o *Objects) editTree(path string, hash plumbing.Hash, edits []FileEdit) (plumbing.Hash, error) {
	old, err := o.tree(path, hash)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	replaced := map[string]object.TreeEntry{}
	below := map[string][]FileEdit{}
	for _, edit := range edits {
		if name, _, nested := strings.Cut(edit.Path[len(path):], "/"); nested {
			below[name] = append(below[name], edit)
		} else {
			replaced[name] = object.TreeEntry{Name: name, Mode: filemode.Regular, Hash: edit.Blob}
		}
	}
	for name, edits := range below {
		subtree, err := o.editTree(path+name+"/", old.subtree(name), edits)
		if err != nil {
			return plumbing.ZeroHash, err
		}
		replaced[name] = object.TreeEntry{Name: name, Mode: filemode.Dir, Hash: subtree}
	}

	entries := make([]object.TreeEntry, 0, len(old.entries)+len(replaced))
	for _, e := range old.entries {
		if replacement, ok := replaced[e.Name]; ok {
			delete(replaced, e.Name)
			e = replacement
		}
		entries = append(entries, e)
	}
	for _, e := range replaced {
		entries = append(entries, e)
	}
	entries = slices.DeleteFunc(entries, func(e object.TreeEntry) bool { return e.Hash.IsZero() })
	if len(entries) == 0 {
		return plumbing.ZeroHash, nil
	}
	slices.SortFunc(entries, func(a, b object.TreeEntry) int { return strings.Compare(sortName(a), sortName(b)) })
	hash, err = o.write((&object.Tree{Entries: entries}).Encode)
	if err == nil {
		o.store.trees.put(path, &tree{hash: hash, entries: entries})
	}
	return hash, err
}

func sortName(e object.TreeEntry) string {
	if e.Mode == filemode.Dir {
		return e.Name + "/"
	}
	return e.Name
}

// walkTree visits every file, link and submodule below the tree at path.
func (o *Objects) walkTree(path string, hash plumbing.Hash, visit func(dir string, e object.TreeEntry)) error {
	t, err := o.tree(path, hash)
	if err != nil {
		return err
	}
	for _, e := range t.entries {
		if e.Mode != filemode.Dir {
			visit(path, e)
		} else if err := o.walkTree(path+e.Name+"/", e.Hash, visit); err != nil {
			return err
		}
	}
	return nil
}
