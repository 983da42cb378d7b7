package catalog

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/cache"
)

func TestIndexingThatIsCutShortKeepsItsWork(t *testing.T) {
	t.Parallel()
	const pages = 600
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	at := &layout.Layout{Dir: t.TempDir(), GitDir: t.TempDir()}
	dir := filepath.Join(at.Dir, "wiki", "concepts")
	check(os.MkdirAll(dir, 0o755))
	for i := range pages {
		check(os.WriteFile(filepath.Join(dir, fmt.Sprintf("p%d.md", i)), []byte("Billing.\n"), 0o644))
	}
	c := New(at, pagefiles.New(at))
	c.batch = 1

	// The last batch fails, as it does when a search runs out of time.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := c.withIndex(ctx, func(*index) error { cancel(); return ctx.Err() }); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	var indexed int
	check(c.fullText.Use(t.Context(), func(conn *cache.Conn) error {
		return conn.Read(t.Context(), func(tx *sql.Tx) error { return tx.QueryRow("SELECT pages FROM state").Scan(&indexed) })
	}))
	if indexed < pages/2 {
		t.Errorf("%d of %d pages were kept", indexed, pages)
	}

	check(os.Remove(filepath.Join(dir, "p0.md")))
	hits, err := c.Search(t.Context(), Query{Text: "billing", Limit: 2 * pages})
	if err != nil || len(hits) != pages-1 {
		t.Errorf("%d hits, %v", len(hits), err)
	}
}
