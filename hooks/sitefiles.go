package hooks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"gitctx/plumbing/sys/files"
)

// write replaces a file through any symlink, keeping its mode. Nil content removes it.
func (s *site) write(path string, content []byte, perm fs.FileMode) error {
	target, err := filepath.EvalSymlinks(path)
	switch {
	case err != nil && files.Exists(path):
		return errors.New("it is a link to a file that is missing")
	case err != nil:
		return s.create(path, content, perm)
	case content == nil && !isLink(path):
		return s.remove(path)
	case content == nil && filepath.Ext(path) == ".json":
		content = []byte("{}\n")
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	if err := files.Write(target, content, info.Mode().Perm()); err != nil {
		return err
	}
	return os.Chmod(target, info.Mode().Perm()) // the umask applied to the new file
}

func (s *site) create(path string, content []byte, perm fs.FileMode) error {
	folder := filepath.Dir(path)
	if names, err := os.ReadDir(folder); err == nil && len(names) == 0 {
		s.blanksOf(folder)[blankFolder] = ""
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return files.Write(path, content, perm)
}

func (s *site) remove(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	folder := filepath.Dir(path)
	if names, err := os.ReadDir(folder); err != nil || len(names) > 0 || isLink(folder) {
		return err
	}
	if found := s.blanksOf(folder); len(found) > 0 {
		clear(found)
		return nil
	}
	return os.Remove(folder)
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
