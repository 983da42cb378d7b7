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
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/background"
	"gitctx/plumbing/sys/cache"
)

// Catalog is safe for concurrent use.
type Catalog struct {
	at       *layout.Layout
	files    *pagefiles.Tree
	metadata *cache.DB
	fullText *cache.DB
	batch    int64 // of indexing

	glanced sync.Once
	glance  string

	mu            sync.Mutex
	last, extract view
}

// New does no I/O.
func New(at *layout.Layout, files *pagefiles.Tree) *Catalog {
	return &Catalog{
		at:       at,
		files:    files,
		metadata: cache.NewDB(at.CachePath("catalog.db"), metadataSchema),
		fullText: cache.NewDB(at.CachePath("search.db"), indexSchema),
		batch:    defaultBatch,
	}
}

// ErrIncomplete means that a caller had no time for the work that its answer needs.
var ErrIncomplete = errors.New("the pages are being indexed")

// hurried is true of a caller, such as a hook, whose deadline leaves no time to
// look at every file or to build much of a cache.
func hurried(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ok && time.Until(deadline) < 3*time.Second
}

// A caller in a hurry indexes about a quarter of a second's worth itself.
const (
	mostRunsInAHurry  = 40
	mostBytesInAHurry = 8 << 20
)

// digest names the files as they are now, as far as the caller has time to find out.
func (c *Catalog) digest(ctx context.Context) (string, error) {
	if !hurried(ctx) {
		snapshot, err := c.files.Scan()
		if err != nil {
			return "", err
		}
		return snapshot.Digest, nil
	}
	var err error
	c.glanced.Do(func() {
		var partial bool
		if c.glance, partial, err = c.files.Glance(); partial {
			c.at.Jobs().StartEvery(background.Refresh, 10*time.Second)
		}
	})
	if seen := c.files.Seen(); seen != nil {
		return seen.Digest, err
	}
	return c.glance, err
}

// Digest names the files that the last answer was made from.
func (c *Catalog) Digest(ctx context.Context) (string, error) {
	if seen := c.files.Seen(); seen != nil {
		return seen.Digest, nil
	}
	return c.digest(ctx)
}

func (c *Catalog) view(ctx context.Context) (view, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	digest, err := c.digest(ctx)
	if err != nil || digest == c.last.digest {
		return c.last, err
	}
	if c.files.Seen() == nil {
		if c.last, err = c.storedView(ctx); err != nil || digest == c.last.digest {
			return c.last, err
		}
	}
	snapshot, err := c.files.Scan()
	if err != nil {
		return view{}, err
	}
	next, err := c.viewOf(ctx, snapshot)
	if err == nil {
		c.last = next
	}
	return next, err
}

// Refresh brings every cache up to date, for callers that will be in a hurry.
func (c *Catalog) Refresh(ctx context.Context) error {
	_, err := c.anchoredView(ctx)
	c.files.NoteGlance()
	return cmp.Or(err, c.withIndex(ctx, func(*index) error { return nil }))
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
	v, err := c.view(ctx)
	return v.entries(filter.keeper()), err
}

func (v view) entries(keep func(*record) bool) []Entry {
	count := 0
	for r := range v.pages() {
		if keep(r) {
			count++
		}
	}
	entries := make([]Entry, 0, count)
	for r := range v.pages() {
		if len(entries) == count {
			break
		}
		if keep(r) {
			entries = append(entries, r.entry(v.successors()))
		}
	}
	return entries
}

// Problems gives the page files that do not parse. What cannot be a page file
// at all is in [pagefiles.Snapshot.Strays].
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
