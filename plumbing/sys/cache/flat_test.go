package cache_test

import (
	"os"
	"path/filepath"
	"testing"

	"gitctx/plumbing/sys/cache"
)

func TestOnlyIntactDataIsRead(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "new", "cache")
	cache.WriteFile(path, "key", []byte("data"))
	if got, ok := cache.ReadFile(path, "key"); !ok || got != "data" {
		t.Fatalf("read %q, %v", got, ok)
	}
	if _, ok := cache.ReadFile(path, "other"); ok {
		t.Error("read under another key")
	}
	intact, _ := os.ReadFile(path)
	for _, damaged := range []string{"", string(intact[1:]), "D" + string(intact[1:])} {
		if err := os.WriteFile(path, []byte(damaged), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, ok := cache.ReadFile(path, "key"); ok {
			t.Errorf("read from %q", damaged)
		}
	}
}
