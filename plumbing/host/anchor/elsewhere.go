package anchor

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
)

// distinctive is the least content, in bytes, whose appearance in another file
// suggests that lines were moved there. `return nil` is everywhere.
const distinctive = 32

// changes is how the working tree differs from a pinned commit.
type changes struct {
	touched map[string]bool   // true for a file that the commit has too
	renamed map[string]string // by old path
}

// finder picks out, in one pass over a file, the trials whose content may start in it.
type finder map[int]map[probe][]*trial

func (f finder) add(tr *trial) {
	width := tr.print.edge()
	if f[width] == nil {
		f[width] = map[probe][]*trial{}
	}
	f[width][tr.print.head] = append(f[width][tr.print.head], tr)
}

// search visits each trial with each of the files in which its content may start.
func (f finder) search(ctx context.Context, t *tree, names []string, visit func(*trial, *codeFile) error) error {
	if len(f) == 0 {
		return nil
	}
	return t.readAll(ctx, names, func(_ string, s *codeFile, failure error) (err error) {
		for width, heads := range f {
			seen := map[probe]bool{}
			for line := 1; failure == nil && line <= s.lineCount(); line++ {
				if head := s.from(line, width); heads[head] != nil && !seen[head] {
					seen[head] = true
					for _, tr := range heads[head] {
						err = cmp.Or(err, visit(tr, s))
					}
				}
			}
		}
		return err
	})
}

// searchElsewhere looks in other files for code that left its own. With the
// pinned commit at hand only the files changed since are read, and a copy that
// was already there is no move. Without it, every file is read.
func (t *tree) searchElsewhere(ctx context.Context, lost []*trial) error {
	if len(lost) == 0 {
		return nil
	}
	since, names, err := t.suspects(ctx, lost)
	if err != nil {
		return err
	}
	wanted := finder{}
	for _, tr := range lost {
		if tr.target.Kind != Folder {
			wanted.add(tr)
			if err := t.tryAt(ctx, tr, since[tr.commit].renamed[tr.target.Path]); err != nil {
				return err
			}
		} else if tr.verdict.State == Gone {
			if err := t.searchFolder(ctx, tr, names); err != nil && !unreadable(err) {
				return err
			}
		}
	}
	return wanted.search(ctx, t, names, func(tr *trial, s *codeFile) error { return t.tryMove(ctx, tr, s, since[tr.commit]) })
}

// suspects lists the files that lost code may be in, and the changes since each pinned commit that exists here.
func (t *tree) suspects(ctx context.Context, lost []*trial) (map[string]changes, []string, error) {
	untracked, err := t.git.List(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, nil, err
	}
	since, names, everywhere := map[string]changes{}, map[string]bool{}, false
	for _, tr := range lost {
		if _, done := since[tr.commit]; !done {
			since[tr.commit] = t.changesSince(ctx, tr.commit, untracked)
			maps.Copy(names, since[tr.commit].touched)
			everywhere = everywhere || since[tr.commit].touched == nil
		}
	}
	if everywhere {
		all, err := t.files(ctx, ".")
		return since, all, err
	}
	return since, slices.Sorted(maps.Keys(names)), nil
}

func (t *tree) changesSince(ctx context.Context, commit string, untracked []string) changes {
	if commit == "" {
		return changes{}
	}
	// Unlike `git diff`, this never rewrites the index.
	fields, err := t.git.List(ctx, "diff-index", "-z", "--name-status", "--find-renames", "--ignore-submodules", commit, "--")
	if err != nil {
		return changes{}
	}
	c := changes{touched: map[string]bool{}, renamed: map[string]string{}}
	for _, name := range untracked {
		c.touched[name] = false
	}
	for ; len(fields) >= 2; fields = fields[2:] {
		if strings.HasPrefix(fields[0], "R") && len(fields) >= 3 {
			c.renamed[fields[1]], c.touched[fields[2]] = fields[2], false
			fields = fields[1:]
		} else if fields[0] != "D" {
			c.touched[fields[1]] = fields[0] != "A"
		}
	}
	return c
}

// tryAt judges an anchor by the file that git says its own was renamed to.
func (t *tree) tryAt(ctx context.Context, tr *trial, name string) error {
	if name == "" {
		return nil
	}
	s, err := t.read(ctx, name)
	if err != nil {
		return nil
	}
	at, err := t.locate(ctx, tr, s)
	if at.found {
		tr.settle(name, at)
	}
	return err
}

func (t *tree) tryMove(ctx context.Context, tr *trial, s *codeFile, since changes) error {
	existed, touched := since.touched[s.path]
	switch {
	case !tr.verdict.State.Stale(), s.path == tr.target.Path, since.touched != nil && !touched:
		return nil
	case tr.target.Kind == Lines && tr.print.size < distinctive && (existed || tr.hasFile):
		return nil
	}
	at, err := t.locate(ctx, tr, s)
	// A symbol of the same name and opening, new in this file, was moved and edited.
	edited := at.found && tr.target.Kind == Symbol && touched && tr.verdict.State == Gone
	if err != nil || !at.same && !edited {
		return err
	}
	if existed {
		old, _ := t.git.Run(ctx, "cat-file", "blob", tr.commit+":"+s.path)
		was, err := t.locate(ctx, tr, newCodeFile(s.path, old))
		if err != nil || was.same || was.found && tr.target.Kind == Symbol {
			return err
		}
	}
	tr.settle(s.path, at)
	return nil
}

// searchFolder finds one known member of a folder, then tries the folders around it.
func (t *tree) searchFolder(ctx context.Context, tr *trial, names []string) error {
	if err := t.digestAll(ctx, names); err != nil {
		return err
	}
	tried := map[string]bool{".": true}
	for _, name := range names {
		if d, ok := t.digests[name]; !ok || probeOf(d[:]) != tr.print.head {
			continue
		}
		for dir := path.Dir(name); !tried[dir]; dir = path.Dir(dir) {
			tried[dir] = true
			now, err := t.folder(ctx, dir)
			if err != nil {
				return err
			}
			if now.digest == tr.print.digest {
				tr.settle(dir, place{found: true, same: true})
				return nil
			}
			if now.size > tr.print.size {
				break
			}
		}
	}
	return nil
}
