package importer

import (
	"context"
	"path"
	"path/filepath"

	"golang.org/x/text/unicode/norm"

	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/git"
	"gitctx/plumbing/text/invisible"
)

// place is the imported folder.
type place struct {
	dir string // absolute
	// name is the same on every machine: the path in the host repository, else
	// in its own repository under that one's name, else the folder's own name.
	name   string
	inHost bool
	inGit  bool
}

func locate(ctx context.Context, l *library.Library, dir string) (place, error) {
	absolute, err := files.Real(dir)
	if err != nil || !files.IsDir(absolute) {
		return place{}, fault.New(fault.Failed, "name the folder that holds the documents", "%q is not a folder", dir)
	}
	if _, inStore := realWithin(l.Home.Dir, absolute); inStore {
		return place{}, fault.New(fault.Failed, "name a folder outside it", "%q is inside %s", dir, host.PagesFolder)
	}
	if name, ok := realWithin(l.Host.Root, absolute); ok {
		return place{dir: absolute, name: name, inHost: true, inGit: true}, nil
	}
	from := place{dir: absolute, name: filepath.Base(absolute)}
	if top, err := git.In(absolute).Line(ctx, "rev-parse", "--show-toplevel"); err == nil {
		if name, ok := realWithin(top, absolute); ok {
			from.name, from.inGit = path.Join(filepath.Base(top), name), true
		}
	}
	return from, nil
}

// realWithin follows the links in root.
func realWithin(root, name string) (string, bool) {
	root, err := files.Real(root)
	if err != nil {
		return "", false
	}
	return files.Within(root, name)
}

// origin is how a page names one of the folder's files.
func (p place) origin(file string) string {
	return norm.NFC.String(invisible.OneLine(path.Join(p.name, file)))
}

// has reports whether a path, relative to the folder, exists.
func (p place) has(file string) bool {
	return files.Exists(filepath.Join(p.dir, filepath.FromSlash(file)))
}
