package cache

import (
	"context"
	"database/sql"
	"errors"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

const pollInterval = 2 * time.Millisecond

// Conn is an open cache, valid until [DB.Use] returns. Its transactions do not
// nest, and long work in one has to watch its own context.
type Conn struct {
	db *sql.DB
}

// Read runs work on one consistent state. It does not wait for a writer.
func (c *Conn) Read(ctx context.Context, work func(*sql.Tx) error) error {
	return c.transact(ctx, &sql.TxOptions{ReadOnly: true}, work)
}

// Write runs work as the only writer, and commits unless it fails. It waits
// for another writer until ctx ends, so work should check what is left to do.
func (c *Conn) Write(ctx context.Context, work func(*sql.Tx) error) error {
	return c.transact(ctx, nil, work)
}

func (c *Conn) transact(ctx context.Context, options *sql.TxOptions, work func(*sql.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	var tx *sql.Tx
	err := whileBusy(ctx, func() (err error) {
		// A cancelled transaction is closed in the background, which could write
		// to the file after it is sealed, and so lose all that it holds.
		tx, err = c.db.BeginTx(context.WithoutCancel(ctx), options)
		return err
	})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Each runs a query and calls visit once a row, after scanning it into columns.
func Each(ctx context.Context, tx *sql.Tx, query string, args, columns []any, visit func() error) error {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return errors.Join(ErrDamaged, err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// whileBusy waits here, since SQLite's own waiting cannot be cancelled.
func whileBusy(ctx context.Context, try func() error) error {
	for {
		if err := try(); code(err) != sqlite3.SQLITE_BUSY {
			return err
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
}

func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pollInterval):
		return nil
	}
}
