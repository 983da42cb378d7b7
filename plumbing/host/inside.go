package host

import (
	"path/filepath"
	"strings"

	"gitctx/plumbing/sys/files"
)

// CodePath names a path, which may start at dir, from the top of the work tree.
// It is false for one outside it, or in its pages or its git directory.
func (h *Host) CodePath(dir, path string) (string, bool) {
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(dir, path)) // on failure it is outside the work tree
	}
	name, inside := files.Within(h.Root, path)
	if !inside { // the root is a real path, and the caller's may not be
		folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
		name, inside = files.Within(h.Root, filepath.Join(folder, filepath.Base(path)))
	}
	top, _, _ := strings.Cut(name, "/")
	return name, inside && name != "." && top != PagesFolder && top != ".git"
}
