package importer

import (
	"context"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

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
		return place{}, fault.New(fault.Failed, "name the folder that holds the Markdown files", "%q is not a folder", dir)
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

// past is what git knows of a file.
type past struct {
	author           string // of the commit that added it
	created, updated time.Time
}

// pasts asks git once for the whole folder. A folder that git does not know
// has none. Only exact renames are followed: others would need every version's
// content, which a partial clone has to download.
func (p place) pasts(ctx context.Context) map[string]past {
	if !p.inGit {
		return nil
	}
	out, err := git.In(p.dir).Run(ctx, "log", "-z", "--reverse", "--relative", "--name-status", "-M100%",
		"--no-show-signature", "--no-follow", "--format=@%at %aN", "--", ".")
	if err != nil {
		return nil
	}
	pasts := map[string]past{}
	var commit past
	for fields := strings.Split(string(out), "\x00"); len(fields) > 1; fields = fields[1:] {
		switch status := strings.TrimLeft(fields[0], "\n"); {
		case strings.HasPrefix(status, "@"):
			stamp, author, _ := strings.Cut(status[1:], " ")
			seconds, _ := strconv.ParseInt(stamp, 10, 64)
			commit = past{author, time.Unix(seconds, 0).UTC(), time.Unix(seconds, 0).UTC()}
		case strings.HasPrefix(status, "R") && len(fields) > 2:
			pasts[fields[2]] = pasts[fields[1]]
			fields = fields[2:]
		case status != "":
			known := pasts[fields[1]]
			if status == "A" || known.author == "" {
				known = commit
			}
			known.updated = commit.updated
			pasts[fields[1]] = known
			fields = fields[1:]
		}
	}
	return pasts
}
