package catalog

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/cache"
	"gitctx/plumbing/text/search"
)

// FTS5 keeps only which pages have a key, and scoring is done in Go: its own
// bm25() looks up every matching row, which takes several times as long.
const indexSchema = `-- format ` + format + `
CREATE TABLE state(digest TEXT NOT NULL, pages INTEGER NOT NULL, words INTEGER NOT NULL);
INSERT INTO state VALUES('', 0, 0);
CREATE TABLE runs(span TEXT PRIMARY KEY, digest TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE pages(id INTEGER PRIMARY KEY, place TEXT NOT NULL UNIQUE, blob TEXT NOT NULL);
CREATE VIRTUAL TABLE keys USING fts5(text, content='', contentless_delete=1, detail=none,
	tokenize="ascii tokenchars '` + search.KeyCharacters + `'");
INSERT INTO keys(keys, rank) VALUES('hashsize', 16000000);
CREATE VIRTUAL TABLE postings USING fts5vocab(keys, instance);`

// placeOf is a page's name in the index. Places sort as [page.Ref.Compare] does.
func placeOf(ref page.Ref) string { return ref.Type.Dir() + "/" + string(ref.Slug) }

func refAt(place string) (page.Ref, error) {
	ref, err := page.ParsePath(place + ".md")
	if err != nil {
		return ref, cache.ErrDamaged
	}
	return ref, nil
}

// An id holds, from the top: a serial number, the page's type and its length.
// Ranking and filtering by type then need nothing but the id.
const (
	typeShift   = 8
	serialShift = 10
)

func newID(serial int64, kind page.Type, length search.Length) search.ID {
	return search.ID(serial<<serialShift | int64(slices.Index(page.Types, kind))<<typeShift | int64(length))
}

func typeOf(id search.ID) page.Type { return page.Types[id>>typeShift&3] }

// index is the full-text index within one transaction.
type index struct {
	ctx context.Context //nolint:containedctx // lives no longer than the transaction
	tx  *sql.Tx

	digest       string // of the snapshot that it holds
	pages, words int64
}

func openIndex(ctx context.Context, tx *sql.Tx) (*index, error) {
	// A cancellable statement costs a goroutine. Indexing watches ctx itself.
	x := &index{ctx: context.WithoutCancel(ctx), tx: tx}
	return x, tx.QueryRowContext(x.ctx, "SELECT digest, pages, words FROM state").Scan(&x.digest, &x.pages, &x.words)
}

func (x *index) each(query string, args, columns []any, visit func() error) error {
	return cache.Each(x.ctx, x.tx, query, args, columns, visit)
}

func (x *index) exec(query string, args ...any) error {
	_, err := x.tx.ExecContext(x.ctx, query, args...)
	return err
}

// Size implements [search.Index].
func (x *index) Size() (pages, words int64) { return x.pages, x.words }

// Lookup implements [search.Index].
func (x *index) Lookup(first, last string, visit func(key string, pages []search.ID)) error {
	var key, joined string
	var ids []search.ID
	return x.each("SELECT term, group_concat(doc) FROM postings WHERE term >= ? AND term <= ? GROUP BY term",
		[]any{first, last}, []any{&key, &joined}, func() error {
			ids = ids[:0]
			for number := range strings.SplitSeq(joined, ",") {
				id, err := strconv.ParseInt(number, 10, 64)
				if err != nil {
					return cache.ErrDamaged
				}
				ids = append(ids, search.ID(id))
			}
			visit(key, ids)
			return nil
		})
}
