// Package cache keeps disposable data: in SQLite ([DB]) or, for readers that
// cannot afford to open a database, in a flat file with a checksum ([ReadFile]).
// What is missing, damaged or of another version reads as absent or empty.
package cache

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"gitctx/plumbing/sys/fault"
)

// ErrDamaged, returned by the function given to [DB.Use], has the file made
// again. It is for stored data that makes no sense to its reader.
var ErrDamaged = errors.New("the cache is damaged")

// DB names a cache file. Any number of goroutines and processes may share it.
// No connection outlives a call, so nobody holds a file that was replaced.
type DB struct {
	path   string
	schema string
}

// NewDB does no I/O. The schema is the SQL that sets up an empty database, and
// is also its version: a file made from any other text is discarded. When
// stored data changes meaning, change a comment in the schema.
func NewDB(path, schema string) *DB {
	return &DB{path: path, schema: schema}
}

// Use calls work with a connection. If the file proves damaged, work runs once
// more on an empty one, so it must both fill the cache and query it, and start
// its results afresh.
func (d *DB) Use(ctx context.Context, work func(*Conn) error) error {
	err := d.attempt(ctx, work)
	if err != nil && ctx.Err() != nil {
		return ctx.Err() // not the failure of the statement that it cut short
	}
	if isDamage(err) {
		if err = d.discard(); err == nil {
			err = d.attempt(ctx, work)
		}
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		err = d.useSpare(ctx, work)
	}
	return d.explain(err)
}

// useSpare serves a reader that may not write beside the file, as in an agent's sandbox.
func (d *DB) useSpare(ctx context.Context, work func(*Conn) error) error {
	dir, err := os.MkdirTemp("", "git-ctx-cache-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return NewDB(filepath.Join(dir, filepath.Base(d.path)), d.schema).attempt(ctx, work)
}

func (d *DB) attempt(ctx context.Context, work func(*Conn) error) error {
	release, err := d.acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	db, err := open(d.path, "rw")
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()

	var version int32
	err = whileBusy(ctx, func() error { return db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version) })
	if err != nil {
		return err
	}
	if version != d.version() {
		return ErrDamaged
	}
	return work(&Conn{db: db})
}

func (d *DB) version() int32 {
	return int32(crc32.ChecksumIEEE([]byte(d.schema))>>1 | 1)
}

func open(path, mode string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	location := url.URL{
		Scheme: "file",
		Path:   "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		// Nothing here is worth an fsync: the data can be derived again.
		RawQuery: "mode=" + mode + "&_txlock=immediate&_pragma=busy_timeout(100)&_pragma=synchronous(off)",
	}
	db, err := sql.Open("sqlite", location.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return db, nil
}

// code is the primary SQLite result code of err, or 0.
func code(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

func isDamage(err error) bool {
	switch code(err) {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT,
		sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PROTOCOL:
		return true
	}
	return errors.Is(err, ErrDamaged)
}

func (d *DB) explain(err error) error {
	switch code(err) {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return fault.New(fault.Failed, "free some disk space, then run the command again",
			"cannot write the cache %s: %w", d.path, err)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return fault.New(fault.Failed, fmt.Sprintf("make %s writable, then run the command again", filepath.Dir(d.path)),
			"cannot write the cache %s: %w", d.path, err)
	}
	return err
}
