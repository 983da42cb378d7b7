package pagefiles

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gitctx/plumbing/source/layout"
)

func TestGlanceMissesOnlyAnOldFileEditedInPlaceUntilTheNextScan(t *testing.T) {
	t.Parallel()
	at := &layout.Layout{Dir: t.TempDir(), GitDir: t.TempDir()}
	save := func(path, text string) {
		path = filepath.Join(at.Dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	settle := func() { time.Sleep(30 * time.Millisecond) } // a scan trusts no file as young as one tick of the clock
	glance := func() string {
		digest, _, err := New(at).Glance()
		if err != nil {
			t.Fatal(err)
		}
		return digest
	}
	save("wiki/concepts/oldest.md", "old")
	settle()
	for i := range wholeGlance {
		save(fmt.Sprintf("wiki/concepts/p%d.md", i), "old")
	}
	settle()
	save("wiki/entities/latest.md", "old")
	for path, noticed := range map[string]bool{
		"wiki/concepts/oldest.md": false, "wiki/concepts/new.md": true, "wiki/entities/latest.md": true, "wiki/concepts/p3900.md": true, "raw/sessions/first.md": true,
	} {
		settle()
		before := glance()
		save(path, "edited")
		if (glance() != before) != noticed {
			t.Errorf("%s: want noticed = %v", path, noticed)
		}
		if scanned, err := New(at).Scan(); err != nil || scanned.Digest == before || glance() != scanned.Digest {
			t.Errorf("%s: a scan, or the glance after it, missed the edit: %v", path, err)
		}
	}
}
