package history

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/git"
)

// repo is a real repository, and an index of it.
type repo struct {
	testing.TB
	*Index
	dir, db string
	runner  git.Runner
}

func newRepo(t testing.TB) *repo {
	r := &repo{TB: t, dir: t.TempDir(), db: filepath.Join(t.TempDir(), "history.db")}
	r.runner = git.In(r.dir).WithEnv("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=merger", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=host", "GIT_COMMITTER_EMAIL=host@example.com")
	r.Index = r.reopen()
	r.run("init", "-q", "-b", "main", "--template=")
	return r
}

func (r *repo) reopen() *Index { return New(r.db, func() git.Runner { return r.runner }) }

func (r *repo) run(args ...string) string {
	r.Helper()
	return must(r.runner.Line(r.Context(), args...))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func concept(slug string) page.Ref { return page.Ref{Type: page.Concept, Slug: page.Slug(slug)} }

// commit takes pairs of slug and text. An empty text deletes the page.
func (r *repo) commit(author, message string, pairs ...string) plumbing.Hash {
	for ; len(pairs) > 0; pairs = pairs[2:] {
		path := filepath.Join(r.dir, concept(pairs[0]).Path())
		must(0, os.MkdirAll(filepath.Dir(path), 0o700))
		if must(0, os.WriteFile(path, []byte(pairs[1]), 0o600)); pairs[1] == "" {
			must(0, os.Remove(path))
		}
	}
	r.run("add", "-A")
	must(r.runner.WithEnv("GIT_AUTHOR_NAME="+author).WithInput(strings.NewReader(message)).Run(r.Context(), "commit", "-q", "--allow-empty", "-F", "-"))
	return r.head()
}

func (r *repo) head() plumbing.Hash { return plumbing.NewHash(r.run("rev-parse", "HEAD")) }

// expect checks who wrote the versions of a page, newest first.
func (r *repo) expect(head plumbing.Hash, slug, want string) {
	r.Helper()
	var authors []string
	for _, v := range must(r.Of(r.Context(), head, concept(slug), 0)) {
		authors = append(authors, v.Author)
	}
	if got := strings.Join(authors, " "); got != want {
		r.Errorf("%s was written by %q, want %q", slug, got, want)
	}
}

func blob(text string) plumbing.Hash { return plumbing.ComputeHash(plumbing.BlobObject, []byte(text)) }

func prose(seed string) string {
	var b strings.Builder
	for i := range 20 {
		fmt.Fprintf(&b, "%s %d\n", blob(seed+fmt.Sprint(i)), i)
	}
	return b.String()
}

// fill imports one commit that adds every page, then commits that each edit one.
func (r *repo) fill(pages, commits int) map[page.Ref]plumbing.Hash {
	var stream strings.Builder
	blobs := map[page.Ref]plumbing.Hash{}
	for n := range pages + commits - 1 {
		if n == 0 || n >= pages {
			fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter dev <dev@example.com> %d +0000\ndata 4\nedit\n", 1_000_000_000+n)
		}
		ref, text := concept(fmt.Sprint("p", n%pages)), fmt.Sprintln(n)
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", ref.Path(), len(text), text)
		blobs[ref] = blob(text)
	}
	must(r.runner.WithInput(strings.NewReader(stream.String())).Run(r.Context(), "fast-import", "--quiet"))
	return blobs
}
