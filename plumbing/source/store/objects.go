package store

import (
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
	gitsync "github.com/go-git/go-git/v5/utils/sync"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
)

// Objects reads and writes git objects. Open one for each operation and each
// goroutine: go-git's storage is not safe to share, and goes stale when the
// git program packs or fetches.
type Objects struct {
	store      *Store
	storage    *filesystem.Storage
	hasWritten bool
}

// Objects opens the object database. Close it.
func (s *Store) Objects() *Objects {
	o := &Objects{store: s}
	o.open()
	return o
}

func (o *Objects) open() {
	o.storage = filesystem.NewStorageWithOptions(
		osfs.New(o.store.at.GitDir), cache.NewObjectLRU(16*cache.MiByte), filesystem.Options{KeepDescriptors: true})
}

// Close releases the open pack files.
func (o *Objects) Close() { _ = o.storage.Close() }

// retry reads again from a fresh view, in case a pack has come or gone.
func retry[T any](o *Objects, hash plumbing.Hash, read func() (T, error)) (T, error) {
	value, err := read()
	for attempt := 0; err != nil && attempt < 2; attempt++ {
		o.Close()
		o.open()
		value, err = read()
	}
	if err != nil {
		err = fault.New(fault.Failed, "run `git ctx doctor`", "read object %s of the store: %w", hash, err)
	}
	return value, err
}

func (o *Objects) read(kind plumbing.ObjectType, hash plumbing.Hash) (plumbing.EncodedObject, error) {
	return retry(o, hash, func() (plumbing.EncodedObject, error) { return o.storage.EncodedObject(kind, hash) })
}

// Has reports whether the store holds an object.
func (o *Objects) Has(hash plumbing.Hash) bool {
	_, err := o.size(hash)
	return err == nil
}

func (o *Objects) size(hash plumbing.Hash) (int64, error) {
	return retry(o, hash, func() (int64, error) { return o.storage.EncodedObjectSize(hash) })
}

// Blob gives a page version's bytes; the zero hash gives nil. One past the size
// limit is [pagefiles.ErrTooLarge], and is not read.
func (o *Objects) Blob(hash plumbing.Hash) ([]byte, error) {
	if hash.IsZero() {
		return nil, nil
	}
	size, err := o.size(hash)
	if err != nil {
		return nil, err
	}
	if size > page.MaxSize {
		return nil, pagefiles.ErrTooLarge
	}
	return retry(o, hash, func() ([]byte, error) {
		blob, err := o.storage.EncodedObject(plumbing.BlobObject, hash)
		if err != nil {
			return nil, err
		}
		reader, err := blob.Reader()
		if err != nil {
			return nil, err
		}
		defer reader.Close()
		data := make([]byte, size)
		_, err = io.ReadFull(reader, data)
		return data, err
	})
}

// Page parses a page version; the zero hash gives nil.
func (o *Objects) Page(ref page.Ref, blob plumbing.Hash) (*page.Page, error) {
	data, err := o.Blob(blob)
	if data == nil || err != nil {
		return nil, err
	}
	return page.Parse(ref, data)
}

// Commit reads a commit. Use its fields only: its methods read through a view
// that may be closed.
func (o *Objects) Commit(hash plumbing.Hash) (*object.Commit, error) {
	encoded, err := o.read(plumbing.CommitObject, hash)
	if err != nil {
		return nil, err
	}
	return object.DecodeCommit(o.storage, encoded)
}

// Walk visits tip and its ancestors, nearest first, until visit returns false.
// It does not go through the commit named by boundary.
func (o *Objects) Walk(tip, boundary plumbing.Hash, visit func(*object.Commit) bool) error {
	seen := map[plumbing.Hash]bool{plumbing.ZeroHash: true, boundary: true}
	for queue := []plumbing.Hash{tip}; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		commit, err := o.Commit(queue[0])
		if err != nil || !visit(commit) {
			return err
		}
		queue = append(queue, commit.ParentHashes...)
	}
	return nil
}

// Contains reports whether commit is tip or one of its ancestors. Every history
// contains the zero hash, which stands for none.
func (o *Objects) Contains(tip, commit plumbing.Hash) (bool, error) {
	return o.ContainsSince(tip, commit, plumbing.ZeroHash)
}

// ContainsSince is [Objects.Contains] for a commit known to be newer than boundary.
func (o *Objects) ContainsSince(tip, commit, boundary plumbing.Hash) (bool, error) {
	found := commit.IsZero() || commit == tip
	if found {
		return true, nil
	}
	err := o.Walk(tip, boundary, func(c *object.Commit) bool {
		found = slices.Contains(c.ParentHashes, commit)
		return !found
	})
	return found, err
}

// WriteBlob stores data.
func (o *Objects) WriteBlob(data []byte) (plumbing.Hash, error) {
	// As in git, a loose copy only has to be made new enough to survive a gc.
	hash := pagefiles.BlobHash(data)
	if name := hash.String(); os.Chtimes(filepath.Join(o.store.at.GitDir, "objects", name[:2], name[2:]), time.Time{}, time.Now()) == nil {
		return hash, nil
	}
	return o.write(func(blob plumbing.EncodedObject) error {
		blob.SetType(plumbing.BlobObject)
		writer, err := blob.Writer()
		if err != nil {
			return err
		}
		_, err = writer.Write(data)
		return errors.Join(err, writer.Close())
	})
}

// WriteCommit stores a commit. Zero parents are left out.
func (o *Objects) WriteCommit(tree, parent plumbing.Hash, user git.User, message string) (plumbing.Hash, error) {
	author := object.Signature{Name: user.DisplayName(), Email: user.Email, When: time.Now()}
	commit := object.Commit{TreeHash: tree, Author: author, Committer: author, Message: strings.TrimRight(message, "\n") + "\n"}
	if !parent.IsZero() {
		commit.ParentHashes = []plumbing.Hash{parent}
	}
	return o.write(commit.Encode)
}

// writeRecord stores a commit that holds local state.
func (o *Objects) writeRecord(tree, parent plumbing.Hash, message string) (plumbing.Hash, error) {
	return o.WriteCommit(tree, parent, git.User{Name: "git-ctx"}, message)
}

func (o *Objects) write(encode func(plumbing.EncodedObject) error) (plumbing.Hash, error) {
	encoded := o.storage.NewEncodedObject()
	if err := encode(encoded); err != nil {
		return plumbing.ZeroHash, err
	}
	return o.put(encoded)
}

func (o *Objects) put(encoded plumbing.EncodedObject) (plumbing.Hash, error) {
	if !o.hasWritten {
		// Loose objects are stored uncompressed: a folder's tree is mostly hashes,
		// and takes longer to deflate than the rest of a commit. go-git has no
		// setting for that, but takes its compressors from this pool.
		plain, _ := zlib.NewWriterLevel(nil, zlib.NoCompression)
		gitsync.PutZlibWriter(plain)
		o.hasWritten = true
	}
	hash, err := o.storage.SetEncodedObject(encoded)
	if err != nil {
		// A gc in the background can remove the object's folder under us.
		hash, err = o.storage.SetEncodedObject(encoded)
	}
	if err != nil {
		return plumbing.ZeroHash, fmt.Errorf("write to the store: %w", err)
	}
	return hash, nil
}
