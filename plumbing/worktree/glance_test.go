package worktree

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gitctx/plumbing/workspace"
)

func TestGlanceMissesOnlyEditsInPlaceInALargeFolder(t *testing.T) {
	t.Parallel()
	ws := &workspace.Workspace{Dir: t.TempDir()}
	save := func(path, text string) {
		path = filepath.Join(ws.Dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	digest := func(glance bool) string {
		tree := New(ws)
		if glance {
			tree.Glance()
		}
		snapshot, err := tree.Scan()
		if err != nil {
			t.Fatal(err)
		}
		return snapshot.Digest
	}
	for i := range glanceAbove + 1 {
		save(fmt.Sprintf("wiki/concepts/p%d.md", i), "old")
	}
	save("wiki/entities/small.md", "old")
	for path, noticed := range map[string]bool{"wiki/concepts/p0.md": false, "wiki/concepts/new.md": true, "wiki/entities/small.md": true} {
		time.Sleep(30 * time.Millisecond) // a scan trusts no file as young as one tick of the clock
		before := digest(false)
		save(path, "edited")
		if (digest(true) != before) != noticed || digest(false) == before {
			t.Errorf("%s: want noticed = %v, and a real scan to see it", path, noticed)
		}
	}
}
