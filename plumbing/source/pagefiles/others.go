package pagefiles

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/files"
)

// isNote is true of a file that someone may have meant as a page.
func isNote(name string) bool {
	return slices.Contains([]string{"", ".md", ".markdown", ".mdown", ".mkd", ".mdx", ".txt", ".text", ".rst", ".adoc", ".org"},
		strings.ToLower(filepath.Ext(name)))
}

// isLitter is true of what an editor or the system leaves beside a file.
func isLitter(name string) bool {
	return strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "._") || strings.HasPrefix(name, files.TempPrefix) ||
		name == ".DS_Store" || name == "Thumbs.db"
}

// Strays lists the notes in .contexo that are no pages, and so are never shared.
func (t *Tree) Strays() ([]Stray, error) {
	snapshot, err := t.Scan()
	if err != nil {
		return nil, err
	}
	strays := slices.Clone(snapshot.Strays)
	err = t.walk(false, func(file string) {
		if name := path.Base(file); isNote(name) && (name[0] != '.' || path.Ext(name) != name) {
			strays = append(strays, Stray{Path: file, Cause: "outside the page folders: move it into wiki/concepts, wiki/entities, wiki/analyses or raw/sessions"})
		}
	})
	return strays, err
}

// Others lists every file in .contexo that is neither a page nor ours.
func (t *Tree) Others() (files []string, err error) {
	snapshot, err := t.Scan()
	if err != nil {
		return nil, err
	}
	return files, t.walk(true, func(file string) {
		ref, _ := page.ParsePath(norm.NFC.String(file))
		if _, isPage := snapshot.Find(ref); !isPage {
			files = append(files, file)
		}
	})
}

// walk passes over our own files and Contexo's, and Obsidian's settings.
func (t *Tree) walk(pageFolders bool, visit func(file string)) error {
	ours := []string{".git", ".sync", ".npmignore", ".gitignore", ".obsidian", "raw/sessions/_pending",
		"index.md", "tags.md", "config.toml", "config.json", "credentials.json"}
	return fs.WalkDir(os.DirFS(t.at.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		skipped := slices.Contains(ours, name) || !pageFolders && slices.ContainsFunc(page.Types, func(kind page.Type) bool { return kind.Dir() == name })
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			visit(name)
		case err != nil:
		case entry.IsDir() && skipped:
			return fs.SkipDir
		case !entry.IsDir() && !skipped && !isLitter(entry.Name()):
			visit(name)
		}
		return nil
	})
}
