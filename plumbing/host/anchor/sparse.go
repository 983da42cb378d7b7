package anchor

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"
)

var errUnfetched = errors.New("it is outside the sparse checkout, and this clone does not have its content")

// sparse is what a sparse checkout keeps off the disk.
type sparse struct {
	blobs   map[string]string // of regular files, by path
	folders map[string]bool
}

func (t *tree) listSparse(ctx context.Context) (sparse, error) {
	entries, err := t.git.List(ctx, "ls-files", "-z", "-t", "--stage")
	s := sparse{blobs: map[string]string{}, folders: map[string]bool{}}
	for _, entry := range entries {
		if !strings.HasPrefix(entry, "S 100") {
			continue
		}
		fields, name, _ := strings.Cut(entry, "\t")
		s.blobs[name] = strings.Fields(fields)[2]
		for dir := path.Dir(name); !s.folders[dir]; dir = path.Dir(dir) {
			s.folders[dir] = true
		}
	}
	return s, err
}

// readAll visits each file, in any order, with its content or the reason why it
// has none. Those outside a sparse checkout are read from git.
func (t *tree) readAll(ctx context.Context, names []string, visit func(name string, s *codeFile, failure error) error) error {
	var elsewhere, blobs []string
	for _, name := range names {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		s, failure := t.readDisk(name)
		if errors.Is(failure, errMissing) {
			sparse, err := t.sparse()
			if err != nil {
				return err
			}
			if blob, ok := sparse.blobs[name]; ok {
				elsewhere, blobs = append(elsewhere, name), append(blobs, blob)
				continue
			}
			if sparse.folders[name] {
				failure = errIsFolder
			}
		}
		if err := visit(name, s, failure); err != nil {
			return err
		}
	}
	var err error
	// Git fails on a blob that a partial clone lacks, which leaves the rest unread.
	_ = t.eachBlob(ctx, blobs, func(i int, text []byte) error {
		err, blobs[i] = visit(elsewhere[i], newCodeFile(elsewhere[i], text), nil), ""
		return err
	})
	for i, name := range elsewhere {
		if err == nil && ctx.Err() == nil && blobs[i] != "" {
			err = visit(name, nil, errUnfetched)
		}
	}
	return cmp.Or(err, ctx.Err())
}

// read is [tree.readAll] for one file.
func (t *tree) read(ctx context.Context, name string) (found *codeFile, err error) {
	err = t.readAll(ctx, []string{name}, func(_ string, s *codeFile, failure error) error {
		found = s
		return failure
	})
	return found, err
}
