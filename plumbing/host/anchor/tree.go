package anchor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"gitctx/plumbing/host"
	"gitctx/plumbing/sys/git"
)

// maxFileSize is the largest file whose content is read.
const maxFileSize = 16 << 20

var (
	errMissing  = errors.New("no such file in the working tree")
	errIsFolder = errors.New("it is a folder")
)

// unreadable reports whether a file may well have the code, though we cannot look.
func unreadable(err error) bool {
	return errors.Is(err, errUnfetched) || errors.Is(err, fs.ErrPermission)
}

// tree is the host's working tree, for the length of one operation.
type tree struct {
	dir      string
	root     *os.Root
	git      git.Runner
	headers  headers
	head     func() string // "" before the first commit
	sparse   func() (sparse, error)
	branches func() branches
	digests  map[string]digest
	moves    map[string]move // by earlier HEAD
}

func openTree(ctx context.Context, h *host.Host) (*tree, error) {
	root, err := os.OpenRoot(h.Root)
	if err != nil {
		return nil, err
	}
	// Paths are never patterns, and a partial clone must not go to the network for a blob.
	git := h.Git.Runner.WithEnv("GIT_LITERAL_PATHSPECS=1", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	t := &tree{dir: h.Root, root: root, git: git, headers: headers{}, digests: map[string]digest{}, moves: map[string]move{}}
	t.head = sync.OnceValue(func() string { return t.readHead(ctx) })
	t.sparse = sync.OnceValues(func() (sparse, error) { return t.listSparse(ctx) })
	t.branches = sync.OnceValue(func() branches { return t.listBranches(ctx) })
	return t, nil
}

// readHead spares hooks a process where HEAD is a plain file that names another.
func (t *tree) readHead(ctx context.Context) string {
	text, _ := t.root.ReadFile(".git/HEAD")
	if ref, ok := strings.CutPrefix(strings.TrimSpace(string(text)), "ref: "); ok {
		text, _ = t.root.ReadFile(".git/" + ref)
	}
	commit := strings.TrimSpace(string(text))
	if !isObjectName(commit) {
		commit, _ = t.git.Line(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	}
	return commit
}

// boundary is where a shallow clone's history ends. Deepening it changes what history says.
func (t *tree) boundary() string {
	commits, _ := t.root.ReadFile(".git/shallow")
	return string(commits)
}

// cachePath names a cache of this work tree. Several share a store.
func cachePath(h *host.Host, name string) string {
	return h.CachePath(fmt.Sprintf("%s-%x", name, digestOf([]byte(h.Root))))
}

func (t *tree) close() { _ = t.root.Close() }

func (t *tree) readDisk(name string) (*codeFile, error) {
	local := filepath.FromSlash(name)
	info, err := t.root.Stat(local)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, errMissing
	case err != nil:
		return nil, errors.Unwrap(err)
	case info.IsDir():
		return nil, errIsFolder
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("the file is larger than %d MiB", maxFileSize>>20)
	}
	text, err := t.root.ReadFile(local)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	return newCodeFile(name, text), nil
}

// files lists the tracked and untracked files under dir that git does not ignore.
func (t *tree) files(ctx context.Context, dir string) ([]string, error) {
	names, err := t.git.List(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", dir)
	slices.Sort(names)
	return slices.Compact(names), err
}

// digestAll adds the regular files among names to t.digests. Links are left out, as in history.
func (t *tree) digestAll(ctx context.Context, names []string) error {
	unread := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		if _, known := t.digests[name]; known {
			return true
		}
		info, err := t.root.Lstat(filepath.FromSlash(name))
		return err == nil && !info.Mode().IsRegular()
	})
	return t.readAll(ctx, unread, func(name string, s *codeFile, failure error) error {
		if failure == nil {
			t.digests[name] = digestOf(s.dense)
		} else if unreadable(failure) {
			return failure
		}
		return nil
	})
}

// folder fingerprints the files under dir. Its size is 0 when there are none.
func (t *tree) folder(ctx context.Context, dir string) (fingerprint, error) {
	names, err := t.files(ctx, dir)
	if err == nil {
		err = t.digestAll(ctx, names)
	}
	return folderFingerprint(names, t.digests), err
}

// folderFingerprint ignores names, so that a rename inside a folder changes nothing.
func folderFingerprint(names []string, digests map[string]digest) fingerprint {
	var members []digest
	for _, name := range names {
		if d, ok := digests[name]; ok {
			members = append(members, d)
		}
	}
	slices.SortFunc(members, func(a, b digest) int { return bytes.Compare(a[:], b[:]) })
	all := make([]byte, 0, len(members)*len(digest{}))
	for _, d := range members {
		all = append(all, d[:]...)
	}
	return fingerprint{digest: digestOf(all), size: len(members), head: probeOf(all[:min(len(all), len(digest{}))])}
}
