// Package catalog answers questions about all pages at once: lists, links,
// look-alikes and search. It also writes index.md and tags.md. Start at [New].
//
// Every answer follows the files. They are cut into runs (see run.go), and only
// a run whose files changed is worked on again. A record is one page's metadata,
// a shelf is the records of one run, and a view is all shelves at one moment.
// The shelves and the full-text index have a cache file each, so that a write
// never waits for indexing.
package catalog

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"gitctx/plumbing/cachedb"
	"gitctx/plumbing/page"
	"gitctx/plumbing/workspace"
	"gitctx/plumbing/worktree"
)

// Catalog is safe for concurrent use.
type Catalog struct {
	ws       *workspace.Workspace
	files    *worktree.Tree
	metadata *cachedb.DB
	fullText *cachedb.DB
	batch    int64 // of indexing
	bounded  bool

	mu   sync.Mutex
	last view
}

// New does no I/O.
func New(ws *workspace.Workspace, files *worktree.Tree) *Catalog {
	return &Catalog{
		ws:       ws,
		files:    files,
		metadata: cachedb.New(ws.CachePath("catalog.db"), metadataSchema),
		fullText: cachedb.New(ws.CachePath("search.db"), indexSchema),
		batch:    defaultBatch,
	}
}

// boundedPages is how many files a bounded catalog will look at.
const boundedPages = 500

// Bounded gives a catalog for hooks, which never starts long work. A small
// store is read as usual. A large one is not scanned: answers are as of the last
// command that used the catalog, and empty if the cache is gone. Search and
// WriteListings are not bounded.
func (c *Catalog) Bounded() *Catalog {
	bounded := New(c.ws, c.files)
	bounded.bounded = true
	return bounded
}

func (c *Catalog) view(ctx context.Context) (view, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bounded && c.isLarge() {
		var err error
		if c.last.shelves == nil {
			c.last, err = c.storedView(ctx)
		}
		return c.last, err
	}
	snapshot, err := c.files.Scan()
	if err != nil {
		return view{}, err
	}
	if snapshot.Digest != c.last.digest {
		next, err := c.viewOf(ctx, snapshot)
		if err != nil {
			return view{}, err
		}
		c.last = next
	}
	return c.last, nil
}

func (c *Catalog) isLarge() bool {
	count := 0
	for _, kind := range page.Types {
		dir, err := os.Open(filepath.Join(c.ws.Dir, filepath.FromSlash(kind.Dir())))
		if err != nil {
			continue
		}
		names, _ := dir.Readdirnames(boundedPages + 1)
		_ = dir.Close()
		if count += len(names); count > boundedPages {
			return true
		}
	}
	return false
}

// Filter narrows a list or a search. Its zero value lets every page through.
type Filter struct {
	Type page.Type
	Tag  string // as a person types it
}

// tag is the filter's tag as pages hold it.
func (f Filter) tag() string {
	if tags := page.NormalizeTags([]string{f.Tag}); len(tags) == 1 {
		return tags[0]
	}
	return f.Tag
}

func (f Filter) keeper() func(*record) bool {
	tag := f.tag()
	return func(r *record) bool {
		return (f.Type == "" || r.ref().Type == f.Type) && (tag == "" || r.tags.has(tag))
	}
}

// List gives the readable pages that pass the filter, by folder and slug.
func (c *Catalog) List(ctx context.Context, filter Filter) ([]Entry, error) {
	return c.entries(ctx, filter.keeper())
}

// Get gives one page, if it exists and is readable.
func (c *Catalog) Get(ctx context.Context, ref page.Ref) (Entry, bool, error) {
	found, err := c.entries(ctx, func(r *record) bool { return r.ref() == ref })
	if len(found) == 0 {
		return Entry{}, false, err
	}
	return found[0], true, nil
}

func (c *Catalog) entries(ctx context.Context, keep func(*record) bool) ([]Entry, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	return v.entries(keep), nil
}

func (v view) entries(keep func(*record) bool) []Entry {
	count, successors := 0, successors{}
	for r := range v.pages() {
		if successors.add(r.ref(), r.supersedes); keep(r) {
			count++
		}
	}
	entries := make([]Entry, 0, count)
	for r := range v.pages() {
		if len(entries) == count {
			break
		}
		if keep(r) {
			entries = append(entries, r.entryWith(successors))
		}
	}
	return entries
}

// Problems gives the page files that do not parse. What cannot be a page file
// at all is in [worktree.Snapshot.Strays].
func (c *Catalog) Problems(ctx context.Context) ([]page.ParseError, error) {
	snapshot, err := c.files.Scan()
	if err != nil {
		return nil, err
	}
	if stamp := c.readStamp(); stamp.Digest == snapshot.Digest && stamp.AllReadable {
		return nil, nil
	}
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	var problems []page.ParseError
	for r := range v.records() {
		if r.problem != "" {
			problems = append(problems, r.parseError())
		}
	}
	return problems, nil
}

// successors maps a slug to the pages that name it in `supersedes`.
type successors map[page.Slug][]page.Ref

func (s successors) add(ref page.Ref, supersedes list) {
	for slug := range supersedes.items() {
		s[page.Slug(slug)] = append(s[page.Slug(slug)], ref)
	}
}

// of leaves out a page that ref supersedes in turn: neither retires the other.
func (s successors) of(ref page.Ref, supersedes []string) []page.Ref {
	return slices.DeleteFunc(slices.Clone(s[ref.Slug]), func(next page.Ref) bool {
		return next == ref || slices.Contains(supersedes, string(next.Slug))
	})
}
