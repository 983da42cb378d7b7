package cache_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"gitctx/plumbing/sys/cache"
	"gitctx/plumbing/sys/fault"
)

const schema = "CREATE TABLE notes(text TEXT)"

// add stores a note, and returns every note.
func add(ctx context.Context, db *cache.DB, note string) (all string, err error) {
	err = db.Use(ctx, func(c *cache.Conn) error {
		return c.Write(ctx, func(tx *sql.Tx) error {
			if _, err := tx.ExecContext(ctx, "INSERT INTO notes VALUES(?)", note); err != nil {
				return err
			}
			return tx.QueryRowContext(ctx, "SELECT group_concat(text) FROM notes").Scan(&all)
		})
	})
	return all, err
}

func TestSpoiledFileStartsEmpty(t *testing.T) {
	spoilers := map[string]func(path string) error{
		"deleted":        os.Remove,
		"folder deleted": func(path string) error { return os.RemoveAll(filepath.Dir(path)) },
		"emptied":        func(path string) error { return os.Truncate(path, 0) },
		"garbage with the old time": func(path string) error {
			info, err := os.Stat(path)
			if err != nil {
				return err
			}
			return errors.Join(os.WriteFile(path, bytes.Repeat([]byte("x"), 9000), 0o600), os.Chtimes(path, time.Time{}, info.ModTime()))
		},
		"one value altered": func(path string) error {
			data, err := os.ReadFile(path)
			return errors.Join(err, os.WriteFile(path, bytes.ReplaceAll(data, []byte("first"), []byte("wrong")), 0o600))
		},
		"other version": func(path string) error {
			_, err := add(t.Context(), cache.NewDB(path, schema+" -- 2"), "other")
			return err
		},
	}
	for name, spoil := range spoilers {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "odd %41 #name", "cache.db")
			db := cache.NewDB(path, schema)
			for _, step := range [][2]string{{"first", "first"}, {"second", "first,second"}} {
				if got, err := add(t.Context(), db, step[0]); got != step[1] {
					t.Fatalf("got %q, %v; want %q", got, err, step[1])
				}
			}
			if err := spoil(path); err != nil {
				t.Fatal(err)
			}
			if got, err := add(t.Context(), db, "fresh"); got != "fresh" {
				t.Fatalf("got %q, %v", got, err)
			}
		})
	}
}

func TestRacingWritersLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache.db")
	var group errgroup.Group
	for range 8 {
		group.Go(func() (err error) {
			for i := 0; i < 20 && err == nil; i++ {
				_, err = add(t.Context(), cache.NewDB(path, schema), "x")
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	if all, err := add(t.Context(), cache.NewDB(path, schema), "end"); strings.Count(all, "x") != 160 {
		t.Fatalf("%d of 160 notes, %v", strings.Count(all, "x"), err)
	}
}

func TestFullDiskIsExplained(t *testing.T) {
	ctx := t.Context()
	err := cache.NewDB(filepath.Join(t.TempDir(), "cache.db"), schema).Use(ctx, func(c *cache.Conn) error {
		return c.Write(ctx, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, "PRAGMA max_page_count = 3; INSERT INTO notes VALUES(zeroblob(1000000))")
			return err
		})
	})
	if !strings.Contains(fault.FixOf(err), "disk space") {
		t.Fatalf("got %v, with the fix %q", err, fault.FixOf(err))
	}
}
