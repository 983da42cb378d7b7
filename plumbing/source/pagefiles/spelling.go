package pagefiles

import (
	"os"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Programs on macOS spell "é" in a file's name as two characters (NFD), and the
// name stays so when it is copied to other systems. The slug is the composed name.

func hasTwoSpellings(name string) bool { return !norm.NFD.IsNormalString(name) }

// path is the file of the page with this slug: the composed name, unless only the other exists.
func (f *folder) path(slug string) string {
	dir := f.dir + string(os.PathSeparator)
	composed := dir + slug + ".md"
	if !hasTwoSpellings(slug) {
		return composed
	}
	if _, err := os.Lstat(composed); err != nil {
		decomposed := dir + norm.NFD.String(slug) + ".md"
		if _, err := os.Lstat(decomposed); err == nil {
			return decomposed
		}
	}
	return composed
}

// strayCause says why a file is no page, as when its slug leads to another file.
func (f *folder) strayCause(e *entry) string {
	if e.stray != "" || strings.TrimSuffix(e.name, ".md") == e.stem {
		return e.stray
	}
	own, _ := os.Lstat(f.dir + string(os.PathSeparator) + e.name)
	meant, err := os.Lstat(f.path(e.stem))
	switch {
	case err != nil:
		return "its name is not in Unicode's composed form (NFC): rename it"
	case !os.SameFile(own, meant):
		return "another file has this name, with its accents encoded differently: keep one of them"
	}
	return ""
}
