package catalog

import (
	"context"
	"database/sql"
	"iter"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/cache"
	"gitctx/plumbing/sys/parallel"
	"gitctx/plumbing/text/search"
)

// prepared is a page file that is ready for the index.
type prepared struct {
	file     pagefiles.File // as it was scanned
	intact   bool           // it was still so when it was read
	document search.Document
}

// defaultBatch is the work of one transaction, a few seconds' worth, as [weigh] counts it.
const defaultBatch = 80 << 20

// weigh estimates the work of indexing files, in bytes.
func weigh(files []pagefiles.File) (weight int64) {
	const perFile = 2 << 10
	for i := range files {
		weight += perFile + files[i].Stat.Size
	}
	return weight
}

// withIndex calls use with an index that is current. Much indexing is committed
// in batches, so that a search which is cut short leaves less for the next.
func (c *Catalog) withIndex(ctx context.Context, use func(*index) error) error {
	digest, err := c.digest(ctx)
	if err != nil {
		return err
	}
	return c.fullText.Use(ctx, func(conn *cache.Conn) error {
		current := false
		err := conn.Read(ctx, func(tx *sql.Tx) error {
			x, err := openIndex(ctx, tx)
			if current = x.digest == digest; err != nil || !current {
				return err
			}
			return use(x)
		})
		if err != nil || current {
			return err
		}
		snapshot, err := c.files.Scan()
		if err != nil {
			return err
		}
		for batch, left := c.batch, weigh(snapshot.Files); err == nil && !current; left -= c.batch {
			if left <= batch {
				batch = math.MaxInt64 // files that keep changing must not keep us here
			}
			err = conn.Write(ctx, func(tx *sql.Tx) error {
				x, err := openIndex(ctx, tx)
				if err == nil {
					current, err = c.reindex(ctx, x, snapshot, batch)
				}
				if err != nil || !current {
					return err
				}
				return use(x)
			})
		}
		return err
	})
}

// reindex takes the index one batch towards the snapshot.
func (c *Catalog) reindex(ctx context.Context, x *index, snapshot *pagefiles.Snapshot, batch int64) (complete bool, err error) {
	if x.digest == snapshot.Digest {
		return true, nil
	}
	missing, complete, err := x.dropOutdated(runsOf(snapshot.Files), batch)
	if err != nil {
		return false, err
	}
	if hurried(ctx) && weigh(missing) > mostBytesInAHurry {
		return false, ErrIncomplete
	}
	x.digest = snapshot.Digest

	// Pages are parsed while SQLite, which has one writer, takes those before them.
	ready := make(chan prepared, 64)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(ready)
		return c.prepare(ctx, missing, ready)
	})
	group.Go(func() error { return x.insert(ready) })
	if err := group.Wait(); err != nil {
		return false, err
	}
	if !complete {
		x.digest = ""
	}
	return complete, x.exec("UPDATE state SET digest = ?, pages = ?, words = ?", x.digest, x.pages, x.words)
}

func (c *Catalog) prepare(ctx context.Context, files []pagefiles.File, ready chan<- prepared) error {
	return parallel.Do(ctx, len(files), parallel.FewWorkers, func(jobs iter.Seq[int]) error {
		var indexer search.Indexer
		for job := range jobs {
			found, err := c.load(files[job].Ref)
			if err != nil {
				return err
			}
			next := prepared{file: files[job], intact: found.blob == files[job].Blob}
			if found.page != nil {
				next.document = indexer.Document(TextOf(found.page))
			}
			select {
			case ready <- next:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
}

// dropOutdated removes what the runs do not hold, and gives the files to add.
// It stops looking once those fill a batch.
// Each run owns the places after the previous run's last, up to its own.
func (x *index) dropOutdated(runs []run, batch int64) (missing []pagefiles.File, complete bool, err error) {
	// The digest of a run is stored under the span of places that it owns.
	stored := map[string]string{}
	var span, digest string
	err = x.each("SELECT span, digest FROM runs", nil, []any{&span, &digest}, func() error {
		stored[span] = digest
		return nil
	})
	if err != nil {
		return nil, false, err
	}
	after, complete := "", true
	for _, r := range append(slices.Clip(runs), run{}) {
		through := "~" // an empty run owns all that follows
		if len(r.files) > 0 {
			through = placeOf(r.files[len(r.files)-1].Ref)
		}
		span := after + " " + through
		if digest, ok := stored[span]; !ok || digest != r.digest {
			if batch <= 0 {
				after, complete = through, false
				continue
			}
			absent, err := x.keepOnly(r.files, after, through)
			if err != nil {
				return nil, false, err
			}
			missing, batch = append(missing, absent...), batch-weigh(absent)
			if err := x.exec("INSERT OR REPLACE INTO runs VALUES(?, ?)", span, r.digest); err != nil {
				return nil, false, err
			}
		}
		delete(stored, span)
		after = through
	}
	for span := range stored {
		if err := x.exec("DELETE FROM runs WHERE span = ?", span); err != nil {
			return nil, false, err
		}
	}
	return missing, complete, nil
}

// keepOnly removes the pages within a span that are not among files, and gives
// the files that the span lacks.
func (x *index) keepOnly(files []pagefiles.File, after, through string) (absent []pagefiles.File, err error) {
	wanted := make(map[string]string, len(files))
	for _, file := range files {
		wanted[placeOf(file.Ref)] = file.Blob.String()
	}
	var outdated []int64
	var id int64
	var place, blob string
	err = x.each("SELECT id, place, blob FROM pages WHERE place > ? AND place <= ?", []any{after, through}, []any{&id, &place, &blob}, func() error {
		if blob != "" && wanted[place] == blob {
			delete(wanted, place)
		} else {
			outdated = append(outdated, id)
			x.pages, x.words = x.pages-1, x.words-search.Length(id).Words()
		}
		return nil
	})
	for _, remove := range []string{"DELETE FROM keys WHERE rowid", "DELETE FROM pages WHERE id"} {
		if err == nil && len(outdated) > 0 {
			err = x.exec(remove+" IN (SELECT value FROM json_each(?))", jsonArray(outdated))
		}
	}
	for _, file := range files {
		if _, ok := wanted[placeOf(file.Ref)]; ok {
			absent = append(absent, file)
		}
	}
	return absent, err
}

// insert adds pages with rising ids, which lets FTS5 write them in large segments.
func (x *index) insert(ready <-chan prepared) error {
	var serial int64
	if err := x.tx.QueryRowContext(x.ctx, "SELECT coalesce(max(id), 0) >> ? FROM pages", serialShift).Scan(&serial); err != nil {
		return err
	}
	addPage, err := x.tx.PrepareContext(x.ctx, "INSERT INTO pages VALUES(?, ?, ?)")
	if err != nil {
		return err
	}
	defer func() { _ = addPage.Close() }()
	addKeys, err := x.tx.PrepareContext(x.ctx, "INSERT INTO keys(rowid, text) VALUES(?, ?)")
	if err != nil {
		return err
	}
	defer func() { _ = addKeys.Close() }()

	for p := range ready {
		serial++
		id, blob := int64(newID(serial, p.file.Ref.Type, p.document.Length)), p.file.Blob.String()
		if !p.intact {
			blob, x.digest = "", "" // so the next search looks at it again
		}
		if _, err := addPage.ExecContext(x.ctx, id, placeOf(p.file.Ref), blob); err != nil {
			return err
		}
		if _, err := addKeys.ExecContext(x.ctx, id, p.document.Keys); err != nil {
			return err
		}
		x.pages, x.words = x.pages+1, x.words+p.document.Length.Words()
	}
	if x.digest == "" {
		return x.exec("DELETE FROM runs")
	}
	return nil
}
