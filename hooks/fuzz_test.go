package hooks

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gitctx/plumbing/host"
	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/recall"
)

func FuzzPayload(f *testing.F) {
	for _, agent := range []string{"claude", "codex", "cursor", "gemini"} {
		data, err := os.ReadFile("testdata/" + agent + ".jsonl")
		if err != nil {
			f.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			f.Add(line, agent)
		}
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte, flag string) {
		p, err := readPayload(bytes.NewReader(data))
		if err != nil {
			return
		}
		p.Transcript = "" // it would name any file on this machine
		sender := p.sender(flag)
		for _, cue := range p.toolCues(recall.Site{Host: &host.Host{Root: root}, Dir: root}, sender.read(p)) {
			if slices.ContainsFunc(cue.Paths(), func(path string) bool { return !filepath.IsLocal(path) }) {
				t.Errorf("a tool names %q", cue.Paths())
			}
		}
		if id := string(session.NewSessionID(p.Session)); !filepath.IsLocal(id) || filepath.Base(id) != id {
			t.Errorf("the session's file is %q", id)
		}
		if _, err := json.Marshal(sender.answer(p, "context")); err != nil {
			t.Error(err)
		}
	})
}

// Whatever file we accept, uninstall restores it.
func FuzzSettings(f *testing.F) {
	f.Add([]byte("{\n  \"hooks\": {\"Stop\": [{}, /* c */ ], \"x\": null}, // d\n  \"version\": 1\n}\n"))
	f.Add([]byte(`{"hooks":{"sessionStart":[ ]}}`))
	f.Fuzz(func(t *testing.T, before []byte) {
		for _, file := range []*hookFile{claude().hooks, cursor().hooks} {
			if state, _, err := file.inspect(unlessBlank(before)); err != nil || state != NotInstalled || bytes.Contains(before, []byte("capture turn")) {
				return
			}
			found := blanks{}
			wired, err := installInto(file, before, found)
			if err != nil {
				return
			}
			if after, err := uninstallFrom(file, wired, found); err != nil || !bytes.Equal(after, before) {
				t.Errorf("%q became %q, then %q (%v)", before, wired, after, err)
			}
		}
	})
}
