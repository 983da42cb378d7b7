package catalog

import (
	"context"
	"database/sql"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/cache"
	"gitctx/plumbing/sys/parallel"
	"gitctx/plumbing/text/search"
)

// format changes whenever the same file would give another record or listing.
const format = "5"

// shelf is the encoded records of one run. A row for each page would cost ten
// times as much to load, and every write needs all pages for the listings.
type shelf struct {
	digest  string // of the run
	records string
}

// view is the metadata of all pages at one moment. It never changes.
type view struct {
	digest  string // of the snapshot; empty if files changed while they were read
	shelves []shelf
	// successors is worked out when first asked for, since a write does not.
	successors func() successors
}

func newView(digest string, shelves ...shelf) view {
	v := view{digest: digest, shelves: shelves}
	v.successors = sync.OnceValue(func() successors {
		retired, _ := v.succession()
		return retired
	})
	return v
}

// records yields every page file. The record is overwritten at each step.
func (v view) records() iter.Seq[*record] {
	return func(yield func(*record) bool) {
		var r record
		for _, s := range v.shelves {
			for rest := s.records; rest != ""; {
				if rest = r.decode(rest); !yield(&r) {
					return
				}
			}
		}
	}
}

// pages is records without the unreadable files.
func (v view) pages() iter.Seq[*record] {
	return func(yield func(*record) bool) {
		for r := range v.records() {
			if r.problem == "" && !yield(r) {
				return
			}
		}
	}
}

func (v view) ofType(kind page.Type) view {
	return view{shelves: slices.DeleteFunc(slices.Clone(v.shelves), func(s shelf) bool { return s.first().Type != kind })}
}

func (c *Catalog) viewOf(ctx context.Context, snapshot *pagefiles.Snapshot) (next view, err error) {
	runs := runsOf(snapshot.Files)
	err = c.metadata.Use(ctx, func(conn *cache.Conn) error {
		known := map[string]string{}
		for _, s := range c.last.shelves {
			known[s.digest] = s.records
		}
		stored, err := loadShelves(ctx, conn, known)
		if err != nil {
			return err
		}
		if next, err = c.shelve(ctx, runs, known); err != nil {
			return err
		}
		if slices.EqualFunc(runs, next.shelves, func(r run, s shelf) bool { return r.digest == s.digest }) {
			next.digest = snapshot.Digest
		}
		if stored == next.digest && stored != "" {
			return nil
		}
		return conn.Write(ctx, func(tx *sql.Tx) error { return saveShelves(ctx, tx, next) })
	})
	return newView(next.digest, next.shelves...), err
}

// storedView is whatever the cache holds, with no look at the files.
func (c *Catalog) storedView(ctx context.Context) (view, error) {
	var v view
	known := map[string]string{}
	err := c.metadata.Use(ctx, func(conn *cache.Conn) (err error) {
		clear(known)
		v.digest, err = loadShelves(ctx, conn, known)
		return err
	})
	for digest, records := range known {
		v.shelves = append(v.shelves, shelf{digest, records})
	}
	slices.SortFunc(v.shelves, func(a, b shelf) int { return a.first().Compare(b.first()) })
	return newView(v.digest, v.shelves...), err
}

func (s shelf) first() page.Ref {
	var r record
	r.decode(s.records)
	return r.ref()
}

// shelve makes the shelves that are not known, parsing only the files that no
// outdated shelf describes.
func (c *Catalog) shelve(ctx context.Context, runs []run, known map[string]string) (view, error) {
	shelves := make([]shelf, len(runs))
	outdated := maps.Clone(known)
	var missing []int
	for i, r := range runs {
		if shelves[i] = (shelf{r.digest, known[r.digest]}); shelves[i].records == "" {
			missing = append(missing, i)
		}
		delete(outdated, r.digest)
	}
	if len(missing) > mostRunsInAHurry && hurried(ctx) {
		return view{}, ErrIncomplete
	}

	type version struct {
		ref  page.Ref
		blob plumbing.Hash
	}
	reusable := map[version]string{}
	for _, rest := range outdated {
		for r := (record{}); rest != ""; {
			after := r.decode(rest)
			reusable[version{r.ref(), plumbing.Hash([]byte(r.blob))}], rest = rest[:len(rest)-len(after)], after
		}
	}
	err := parallel.Do(ctx, len(missing), parallel.FewWorkers, func(jobs iter.Seq[int]) error {
		var vocabulary search.Vocabulary
		var records []byte
		for job := range jobs {
			var read []pagefiles.File
			records = records[:0]
			for _, file := range runs[missing[job]].files {
				if encoded, ok := reusable[version{file.Ref, file.Blob}]; ok {
					records, read = append(records, encoded...), append(read, file)
					continue
				}
				found, err := c.load(file.Ref)
				if err != nil {
					return err
				}
				if file.Blob = found.blob; !found.blob.IsZero() {
					records, read = newRecord(file.Ref, found, file.Stat.Modified, &vocabulary).encode(records), append(read, file)
				}
			}
			shelves[missing[job]] = shelf{digestOf(read), string(records)}
		}
		return nil
	})
	return view{shelves: slices.DeleteFunc(shelves, func(s shelf) bool { return s.records == "" })}, err
}
