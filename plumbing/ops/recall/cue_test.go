package recall

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gitctx/plumbing/host"
)

func TestTaskFindsTheFilesThatItNames(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, "api"), 0o755); err != nil || os.WriteFile(filepath.Join(root, "api", "a.py"), nil, 0o644) != nil {
		t.Fatal(err)
	}
	at := Site{&host.Host{Root: root}, root}
	for text, want := range map[string]string{
		"fix @api/a.py.":                        "api/a.py:0",
		`File "/app/src/api/a.py", in handler`:  "api/a.py:0",
		"api/a.py:12:4: bad":                    "api/a.py:12",
		"https://host/blob/main/api/a.py#L3-L9": "api/a.py:3-9",
		"explain @api/":                         "api:0",
		"/lib/other/a.py api/b.py a.":           "",
	} {
		got := ""
		for _, place := range at.Task(Prompted, text).Places {
			got += fmt.Sprint(place.Path, ":", place.Lines)
		}
		if got != want {
			t.Errorf("%q names %q, want %q", text, got, want)
		}
	}
}
