package catalog

import (
	"context"
	"crypto/sha1" //nolint:gosec // only detects change
	"encoding/hex"
	"errors"
	"io/fs"
	"runtime"
	"sync/atomic"

	"github.com/go-git/go-git/v5/plumbing"
	"golang.org/x/sync/errgroup"

	"gitctx/plumbing/page"
	"gitctx/plumbing/worktree"
)

// run is a stretch of neighbouring files in one folder. Where a run ends depends
// only on its last slug, so adding or removing a page disturbs no run elsewhere.
type run struct {
	files  []worktree.File
	digest string
}

const meanRunLength = 64

func runsOf(files []worktree.File) []run {
	var runs []run
	start := 0
	for i, file := range files {
		if i+1 == len(files) || files[i+1].Ref.Type != file.Ref.Type || hashText(string(file.Ref.Slug))%meanRunLength == 0 {
			members := files[start : i+1]
			runs = append(runs, run{files: members, digest: digestOf(members)})
			start = i + 1
		}
	}
	return runs
}

func digestOf(files []worktree.File) string {
	digest := sha1.New() //nolint:gosec // only detects change
	var line []byte
	for i := range files {
		file := &files[i]
		line = append(append(append(line[:0], file.Ref.Slug...), '/', file.Ref.Type[0]), file.Blob[:]...)
		digest.Write(line)
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// hashText is FNV-1a, blind to the case of ASCII letters, with its high bits
// mixed into the low ones.
func hashText(text string) uint32 {
	hash := uint32(2166136261)
	for i := range len(text) {
		hash = (hash ^ uint32(text[i]|0x20)) * 16777619
	}
	return hash ^ hash>>15
}

// loaded is a page file as it was read, which may be later than it was scanned.
type loaded struct {
	blob    plumbing.Hash // zero if the file is gone
	page    *page.Page    // nil if it is gone or unreadable
	problem *page.ParseError
}

func (c *Catalog) load(ref page.Ref) (loaded, error) {
	data, err := c.files.Read(ref)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, worktree.ErrTooLarge) {
		return loaded{}, nil
	}
	if err != nil {
		return loaded{}, err
	}
	file := loaded{blob: worktree.BlobHash(data)}
	if file.page, err = page.Parse(ref, data); err != nil {
		var ok bool
		if file.problem, ok = errors.AsType[*page.ParseError](err); !ok {
			return loaded{}, err
		}
	}
	return file, nil
}

// inParallel does jobs 0 to count-1. Each worker calls newWorker once, and so
// has state of its own.
func inParallel(ctx context.Context, count int, newWorker func() func(job int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(count, runtime.GOMAXPROCS(0), maxWorkers) {
		group.Go(func() error {
			work := newWorker()
			for job := int(taken.Add(1)) - 1; job < count; job = int(taken.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := work(job); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// maxWorkers bounds memory: each worker has its own vocabulary.
const maxWorkers = 4
