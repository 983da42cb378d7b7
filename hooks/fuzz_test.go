package hooks

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"gitctx/plumbing/host/session"
)

func FuzzPayload(f *testing.F) {
	for _, host := range []string{"claude", "codex", "cursor", "gemini"} {
		data, err := os.ReadFile("testdata/" + host + ".jsonl")
		if err != nil {
			f.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			f.Add(line, host)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, flag string) {
		p, err := readPayload(bytes.NewReader(data))
		if err != nil {
			return
		}
		p.Transcript = "" // it would name any file on this machine
		sender := p.sender(flag)
		if e := sender.read(p); e.moment == toolUsed && len(e.Tools) != 1 {
			t.Errorf("a tool event names %d tools", len(e.Tools))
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
