// Package history answers who changed which page, and when, from an index of
// the store's commits. The index is a disposable cache: each query names a
// head and first brings the index up to it. Start at [New].
package history

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/cache"
	"gitctx/plumbing/sys/git"
	"gitctx/plumbing/sys/lists"
)

// Commits are numbered so that the ancestors of a mainline (first-parent) commit
// are exactly those with a lower seq. One index thus serves every such head.
const schema = `-- format 2
CREATE TABLE commits (
	seq INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, mainline INTEGER NOT NULL, merge INTEGER NOT NULL,
	author TEXT NOT NULL, email TEXT NOT NULL, time INTEGER NOT NULL, subject TEXT NOT NULL, client TEXT NOT NULL);
CREATE TABLE changes (
	path TEXT NOT NULL, seq INTEGER NOT NULL, blob BLOB NOT NULL, old_blob BLOB NOT NULL,
	renamed_from TEXT NOT NULL, renamed_to TEXT NOT NULL,
	PRIMARY KEY (path, seq)) WITHOUT ROWID;
CREATE INDEX changes_by_commit ON changes (seq);`

// Commit is one commit of the server's history. Its texts are clean single lines.
type Commit struct {
	Hash          plumbing.Hash
	Author, Email string
	Time          time.Time
	Subject       string
	Client        string
	Merge         bool
	// Seq orders the commits under one head: ancestors have lower numbers.
	Seq int64
}

// Change is what a commit did to one page.
type Change struct {
	Ref         page.Ref
	Blob        plumbing.Hash // zero when the page was deleted, or renamed away
	OldBlob     plumbing.Hash // zero when the page is new
	RenamedFrom page.Ref
	RenamedTo   page.Ref
}

// Version is a page as one commit left it.
type Version struct {
	Commit
	Change
}

// Entry is a commit with the pages that it changed.
type Entry struct {
	Commit
	Changes []Change
}

// Paths names the pages that the commit changed.
func (e Entry) Paths() []string {
	return lists.Map(e.Changes, func(c Change) string { return c.Ref.Path() })
}

// Index is safe for any number of goroutines and processes.
type Index struct {
	db  *cache.DB
	git func() git.Runner
}

// New does no I/O. The store's runner is asked for only when commits must be read.
func New(dbPath string, git func() git.Runner) *Index {
	return &Index{cache.NewDB(dbPath, schema), git}
}

// query runs ask on an index that holds head, whose seq it passes on. A zero
// head has no history, so ask is not run.
func (x *Index) query(ctx context.Context, head plumbing.Hash, ask func(tx *sql.Tx, top int64) error) error {
	if head.IsZero() {
		return nil
	}
	return x.db.Use(ctx, func(conn *cache.Conn) error {
		var top int64
		err := conn.Read(ctx, func(tx *sql.Tx) (err error) {
			if top, err = mainlineSeq(ctx, tx, head); err != nil || top == 0 {
				return err
			}
			return ask(tx, top)
		})
		if err != nil || top > 0 {
			return err
		}
		// Asking inside the write keeps a caller with another head from coming between.
		return conn.Write(ctx, func(tx *sql.Tx) (err error) {
			if top, err = x.catchUp(ctx, tx, head); err != nil {
				return err
			}
			return ask(tx, top)
		})
	})
}

// mainlineSeq is 0 for a commit that the mainline lacks.
func mainlineSeq(ctx context.Context, tx *sql.Tx, hash plumbing.Hash) (seq int64, err error) {
	err = tx.QueryRowContext(ctx, `SELECT seq FROM commits WHERE hash = ? AND mainline`, hash[:]).Scan(&seq)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return seq, err
}
