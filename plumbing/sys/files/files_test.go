package files

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestWriteLeavesNoTempFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	path := filepath.Join(dir, "folder", "file")
	if err := errors.Join(Write(path, []byte("old"), 0o644), Write(path, []byte("new"), 0o644)); err != nil {
		t.Fatal(err)
	}
	if Write(filepath.Dir(path), nil, 0o644) == nil {
		t.Error("a file replaced a folder")
	}
	data, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(dir); string(data) != "new" || len(left) != 1 {
		t.Errorf("the file has %q, and the folder %v", data, left)
	}
}

func TestAppendKeepsTheLatestWholeLines(t *testing.T) {
	path, all := filepath.Join(t.TempDir(), "log"), "\n"
	for i := range 100 {
		line := fmt.Sprintln("line", i)
		all += line
		err := Append(path, []byte(line), 200)
		if kept, _ := os.ReadFile(path); err != nil || len(kept) > 200 || len(kept) == 0 || !strings.HasSuffix(all, "\n"+string(kept)) {
			t.Fatalf("after %q the log is %q: %v", line, kept, err)
		}
	}
}

func TestLockHasOneHolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "lock")
	for range 2 {
		unlock, err := Lock(t.Context(), path, 0)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Lock(t.Context(), path, time.Millisecond); !errors.Is(err, ErrBusy) {
			t.Errorf("a second holder got %v", err)
		}
		unlock()
	}
}

func TestWithin(t *testing.T) {
	for path, want := range map[string]string{"top/a/b": "a/b", "top/..a": "..a", "top/../other": "", "topmost": ""} {
		if got, inside := Within("top", filepath.FromSlash(path)); inside != (want != "") || inside && got != want {
			t.Errorf("%s gives %q, %t", path, got, inside)
		}
	}
}

func TestPointerMovesWithItsFolder(t *testing.T) {
	before, after := filepath.Join(t.TempDir(), "before"), filepath.Join(t.TempDir(), "after")
	err := errors.Join(os.MkdirAll(filepath.Join(before, "store"), 0o755),
		WritePointer(filepath.Join(before, ".git"), GitFilePrefix, filepath.Join(before, "store")), os.Rename(before, after))
	if got := FollowPointer(filepath.Join(after, ".git"), GitFilePrefix); err != nil || !Same(got, filepath.Join(after, "store")) {
		t.Errorf("it leads to %q: %v", got, err)
	}
}
