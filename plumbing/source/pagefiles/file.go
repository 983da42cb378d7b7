package pagefiles

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/files"
)

var (
	// ErrTooLarge is a page past [page.MaxSize].
	ErrTooLarge = errors.New("larger than the limit of 1 MiB for a page")
	// ErrChanged means that someone saved the file after we read it.
	ErrChanged = errors.New("the file was saved by someone else just now")

	errNotRegular = errors.New("not a regular file: links are never followed")
)

// Read gives a page file's bytes. A missing one is [fs.ErrNotExist].
func (t *Tree) Read(ref page.Ref) ([]byte, error) { return readFile(t.Path(ref)) }

// Page reads and parses a page's file.
func (t *Tree) Page(ref page.Ref) (*page.Page, error) {
	data, err := t.Read(ref)
	if err != nil {
		return nil, err
	}
	return page.Parse(ref, data)
}

// Peek is Read with the content's hash; a missing file has the zero hash.
func (t *Tree) Peek(ref page.Ref) ([]byte, plumbing.Hash, error) {
	data, err := t.Read(ref)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, plumbing.ZeroHash, nil
	}
	if err != nil {
		return nil, plumbing.ZeroHash, err
	}
	return data, BlobHash(data), nil
}

func readFile(path string) ([]byte, error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: path, Err: errNotRegular}
	case info.Size() > page.MaxSize:
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	return os.ReadFile(path)
}

// Swap replaces the page's file with data, or removes it when data is nil,
// provided that it still has the expected hash (zero for no file). Editors
// ignore our lock, so that is checked at the last moment. Repeating a swap
// that took place succeeds.
func (t *Tree) Swap(ref page.Ref, expected plumbing.Hash, data []byte, durable bool) error {
	var wanted plumbing.Hash
	var staged files.Staged
	if data != nil {
		var err error
		if staged, err = files.Stage(t.at.StagingDir(), data, 0o644, durable); err != nil {
			return fmt.Errorf("write %s: %w", ref.Path(), err)
		}
		wanted = BlobHash(data)
	}
	_, found, err := t.Peek(ref)
	if err == nil && found != expected && found != wanted {
		err = fmt.Errorf("%s: %w", ref.Path(), ErrChanged)
	}
	if err != nil || found == wanted {
		if data != nil {
			staged.Discard()
		}
		return err
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	f := t.folder(ref.Type)
	before, mode, err := statPath(f.dir)
	if err != nil || !mode.IsDir() {
		// Mkdir fails on a link, where MkdirAll would follow it.
		if err := errors.Join(os.MkdirAll(filepath.Dir(f.dir), 0o755), os.Mkdir(f.dir, 0o755)); err != nil {
			return err
		}
	}
	if data == nil {
		err = os.Remove(t.Path(ref))
	} else {
		err = staged.Publish(t.Path(ref))
	}
	f.touched[string(ref.Slug)+".md"] = true
	if hasTwoSpellings(string(ref.Slug)) {
		f.known, f.listed = false, false // only the folder can say which it holds
	}
	if t.oneShot && before == f.stamp {
		f.stamp, _, _ = statPath(f.dir)
		f.listed = false
	}
	return err
}
