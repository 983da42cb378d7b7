package catalog

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"hash/crc32"

	"gitctx/plumbing/sys/cache"
)

const metadataSchema = `-- format ` + format + `
CREATE TABLE shelves(digest TEXT PRIMARY KEY, checksum INTEGER NOT NULL, records BLOB NOT NULL);
CREATE TABLE state(digest TEXT NOT NULL);
INSERT INTO state VALUES('');`

// loadShelves adds the stored shelves to known, and gives the digest of their view.
func loadShelves(ctx context.Context, conn *cache.Conn, known map[string]string) (viewDigest string, err error) {
	err = conn.Read(ctx, func(tx *sql.Tx) error {
		stored, err := storedDigests(ctx, tx)
		if err = cmp.Or(err, tx.QueryRowContext(ctx, "SELECT digest FROM state").Scan(&viewDigest)); err != nil {
			return err
		}
		var wanted []string
		for digest := range stored {
			if known[digest] == "" {
				wanted = append(wanted, digest)
			}
		}
		var digest string
		var checksum uint32
		var records string // as text, the driver copies them only once
		var scratch []byte
		return cache.Each(ctx, tx, "SELECT digest, checksum, CAST(records AS TEXT) FROM shelves WHERE digest IN (SELECT value FROM json_each(?))",
			[]any{jsonArray(wanted)}, []any{&digest, &checksum, &records}, func() error {
				if scratch = append(scratch[:0], records...); crc32.ChecksumIEEE(scratch) != checksum {
					return cache.ErrDamaged
				}
				known[digest] = records
				return nil
			})
	})
	return viewDigest, err
}

func storedDigests(ctx context.Context, tx *sql.Tx) (map[string]bool, error) {
	stored := map[string]bool{}
	var digest string
	return stored, cache.Each(ctx, tx, "SELECT digest FROM shelves", nil, []any{&digest}, func() error {
		stored[digest] = true
		return nil
	})
}

func saveShelves(ctx context.Context, tx *sql.Tx, v view) error {
	stored, err := storedDigests(ctx, tx)
	if err != nil {
		return err
	}
	for _, s := range v.shelves {
		if !stored[s.digest] {
			records := []byte(s.records)
			if _, err := tx.ExecContext(ctx, "INSERT INTO shelves VALUES(?, ?, ?)", s.digest, crc32.ChecksumIEEE(records), records); err != nil {
				return err
			}
		}
		delete(stored, s.digest)
	}
	for digest := range stored {
		if _, err := tx.ExecContext(ctx, "DELETE FROM shelves WHERE digest = ?", digest); err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx, "UPDATE state SET digest = ?", v.digest)
	return err
}

// jsonArray passes a list of any length to a query, for json_each.
func jsonArray[T string | int64](values []T) string {
	text, _ := json.Marshal(values) // strings and numbers cannot fail
	return string(text)
}
