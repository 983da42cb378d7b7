package anchor

import (
	"context"
	"path"
	"slices"

	"gitctx/plumbing/host"
	"gitctx/plumbing/page"
)

// Sieve returns a quick test of whether an anchor names one of the files, or
// has code that may have moved into one. It starts no process; [Judge] has
// the last word. The test is not safe for concurrent use.
func Sieve(ctx context.Context, h *host.Host, files []string) func(page.Anchor) bool {
	var sources []*codeFile
	if t, err := openTree(ctx, h); err == nil {
		defer t.close()
		for _, file := range files {
			if s, err := t.readDisk(file); err == nil {
				sources = append(sources, s)
			}
		}
	}
	var heads [edgeWidth + 1]map[probe]bool // of every line, by width
	return func(a page.Anchor) bool {
		target, err := ParseTarget(a.Ref)
		if err != nil {
			return false
		}
		if slices.ContainsFunc(files, func(file string) bool { return Within(file, target.Path) }) {
			return true
		}
		f, pinned := parseFingerprint(a.Fingerprint)
		if !pinned || target.Kind == Folder {
			return false
		}
		width := f.edge()
		if heads[width] == nil {
			heads[width] = map[probe]bool{}
			for _, s := range sources {
				for line := 1; line <= s.lineCount(); line++ {
					heads[width][s.from(line, width)] = true
				}
			}
		}
		return heads[width][f.head] && slices.ContainsFunc(sources, func(s *codeFile) bool { return len(f.copiesIn(s)) > 0 })
	}
}

// Edited is a set of files that changed, with the folders above them.
type Edited map[string]bool

// EditedFiles takes paths from the top of the repository.
func EditedFiles(names []string) Edited {
	edited := Edited{}
	for _, name := range names {
		for ; !edited[name]; name = path.Dir(name) {
			edited[name] = true
		}
	}
	return edited
}

// Touches reports whether an anchor names one of the files or folders.
func (e Edited) Touches(a page.Anchor) bool {
	target, err := ParseTarget(a.Ref)
	return err == nil && e[target.Path]
}
