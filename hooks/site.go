package hooks

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"gitctx/plumbing/host"
	"gitctx/plumbing/sys/files"
)

// wiring is our entries in one of a host's files. Nil content is a file that does not exist.
type wiring interface {
	path() string
	// inspect also says why the host would ignore the file, if it would.
	inspect(content []byte) (state State, ignored string, err error)
	install(content []byte, found blanks) ([]byte, error)
	uninstall(content []byte, found blanks) ([]byte, error)
}

// blanks holds the empty things that an install found and filled, by JSON
// pointer or by one of the keys below. Uninstall puts these back and deletes
// whatever else it empties, so it needs no record in a teammate's clone.
type blanks map[string]string

const (
	blankFile   = "file"
	blankFolder = "folder"
)

// site is a work tree whose wiring is being read or changed.
type site struct {
	*host.Host
	commonDir  string
	hooksDir   string
	blanksFile string
	blanks     map[string]blanks // by the path that an entry shows
}

func openSite(ctx context.Context, repo *host.Host) (*site, error) {
	out, err := repo.Git.Line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir", "--git-path", "hooks", "--git-path", "ctx-wiring.json")
	if err != nil {
		return nil, err
	}
	paths := strings.Split(filepath.FromSlash(out), "\n")
	if len(paths) != 3 {
		return nil, fmt.Errorf("git cannot locate the hooks of %s", repo.Root)
	}
	s := &site{Host: repo, commonDir: paths[0], hooksDir: paths[1], blanksFile: paths[2]}
	// Without the record, uninstall only prunes a little more.
	if data, err := os.ReadFile(s.blanksFile); err != nil || json.Unmarshal(data, &s.blanks) != nil || s.blanks == nil {
		s.blanks = map[string]blanks{}
	}
	return s, nil
}

func (s *site) blanksOf(path string) blanks {
	path = s.shown(path)
	if s.blanks[path] == nil {
		s.blanks[path] = blanks{}
	}
	return s.blanks[path]
}

func (s *site) saveBlanks() error {
	maps.DeleteFunc(s.blanks, func(_ string, b blanks) bool { return len(b) == 0 })
	if len(s.blanks) == 0 {
		return os.RemoveAll(s.blanksFile)
	}
	data, err := json.Marshal(s.blanks)
	if err != nil {
		return err
	}
	return files.Write(s.blanksFile, data, 0o644)
}

// shown is path relative to the work tree, when it is inside.
func (s *site) shown(path string) string {
	if relative, ok := files.Within(s.Root, path); ok {
		return relative
	}
	return path
}

func (s *site) wire(entry Entry, w wiring, act action) Entry {
	path := filepath.Join(s.Root, w.path())
	before, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return entry.failed(errors.Unwrap(err))
	}
	after, found := before, s.blanksOf(path)
	switch act {
	case install:
		after, err = installInto(w, before, found)
	case uninstall:
		after, err = uninstallFrom(w, before, found)
	case inspect:
		err = nil
	}
	if err == nil && !bytes.Equal(before, after) {
		err = s.write(path, after, 0o644)
		entry.Changed = err == nil
	}
	var ignored string
	if err == nil {
		entry.State, ignored, err = w.inspect(unlessBlank(after))
	}
	if err != nil {
		return entry.failed(err)
	}
	if ignored != "" && entry.State == Installed {
		entry.Problem, entry.Fix = entry.Path+" "+ignored, "take them out of the file"
	}
	return entry.diagnosed()
}

// committed reports whether HEAD's version of the file has our wiring.
func (s *site) committed(ctx context.Context, w wiring) bool {
	if !files.Exists(filepath.Join(s.Root, w.path())) {
		return false
	}
	content, _ := s.Git.Run(ctx, "cat-file", "blob", "HEAD:"+filepath.ToSlash(w.path()))
	state, _, err := w.inspect(unlessBlank(content))
	return err == nil && state != NotInstalled && state != Contexo
}

func unlessBlank(content []byte) []byte {
	if len(bytes.Trim(content, "\uFEFF \t\r\n")) == 0 {
		return nil
	}
	return content
}

func installInto(w wiring, content []byte, found blanks) ([]byte, error) {
	switch {
	case content == nil:
		clear(found)
	case unlessBlank(content) == nil:
		found[blankFile] = string(content)
	}
	return w.install(unlessBlank(content), found)
}

func uninstallFrom(w wiring, content []byte, found blanks) ([]byte, error) {
	if unlessBlank(content) == nil {
		return content, nil
	}
	rest, err := w.uninstall(content, found)
	if original, ok := found[blankFile]; ok && rest == nil && err == nil {
		delete(found, blankFile)
		return []byte(original), nil
	}
	return rest, err
}
