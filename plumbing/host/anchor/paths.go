package anchor

import (
	"path/filepath"
	"strings"

	"gitctx/plumbing/sys/files"
)

// Within reports whether name is dir or lies under it.
func Within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

// Relative rewrites a ref that is absolute, or relative to dir, as one that
// starts at root. A ref outside root comes back absolute, which [ParseTarget] refuses.
func Relative(root, dir, ref string) string {
	name := ref
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	rel, inside := files.Within(root, name)
	if !inside {
		// The same folder can go by two names, as /tmp does on macOS.
		realRoot, _ := filepath.EvalSymlinks(root)
		realDir, _ := filepath.EvalSymlinks(filepath.Dir(name))
		rel, inside = files.Within(realRoot, filepath.Join(realDir, filepath.Base(name)))
	}
	if !inside {
		return name
	}
	if strings.HasSuffix(ref, "/") {
		rel += "/"
	}
	return rel
}

// Typed is [Relative] for a ref typed in dir. As git does, it takes the ref
// from there; but our output names code from the top, so that is tried next.
func Typed(root, dir, ref string) string {
	here := Relative(root, dir, ref)
	if fromTop, err := ParseTarget(ref); err == nil && Exists(root, fromTop.Path) {
		if target, err := ParseTarget(here); err != nil || !Exists(root, target.Path) {
			return ref
		}
	}
	return here
}

// Exists reports whether the working tree at root has a target's path.
func Exists(root, name string) bool {
	return files.Exists(filepath.Join(root, filepath.FromSlash(name)))
}
