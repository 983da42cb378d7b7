package session_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/text/secrets/secretstest"
)

type fixture struct {
	*testing.T
	session.Buffers
}

func start(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	return fixture{t, session.Buffers(t.TempDir())}
}

func (f fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Error(err)
	}
}

func (f fixture) say(id session.SessionID, prompt, reply string, tools ...string) {
	f.Helper()
	f.check(f.Record(f.Context(), id, session.Exchange{Prompt: prompt, Replies: []string{reply}, Tools: tools}))
}

func (f fixture) read(id session.SessionID) *session.Buffer {
	f.Helper()
	buffer, err := f.Read(id)
	f.check(err)
	return buffer
}

func (f fixture) path(name string) string { return filepath.Join(string(f.Buffers), name) }

func (f fixture) file(name string) string {
	data, _ := os.ReadFile(f.path(name))
	return string(data)
}

func TestLongTextIsCutOnACharacter(t *testing.T) {
	f := start(t)
	f.check(f.Record(t.Context(), "s", session.Exchange{Prompt: strings.Repeat("é", 5000), Replies: []string{"first", strings.Repeat("語", 5000)}}))
	turn := f.read("s").Turns[0]
	for text, limit := range map[string]int{turn.User: 2048, turn.Assistant: 4096} {
		if len(text) > limit || len(text) < limit-3 || !utf8.ValidString(text) || !strings.HasSuffix(text, "...") || strings.Contains(text, "first") {
			t.Errorf("%d bytes for a limit of %d, ending %q", len(text), limit, text[len(text)-9:])
		}
	}
	if info, err := os.Stat(f.path("s.jsonl")); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("the buffer is not private: %v, %v", info, err)
	}
}

func TestAFullBufferDropsItsFirstHundred(t *testing.T) {
	f := start(t)
	for i := 1; i <= 601; i++ {
		f.say("s", fmt.Sprint("q", i), "a")
		if i == 500 && strings.Contains(f.file("s.jsonl"), "truncated") {
			t.Error("500 turns did not fit")
		}
	}
	buffer := f.read("s")
	if !strings.HasPrefix(f.file("s.jsonl"), `{"truncated":{"dropped":200,"reason":"buffer_cap"}}`+"\n") || len(buffer.Turns) != 401 || buffer.Turns[0].Number != 201 {
		t.Errorf("%d turns, starting %.120s", len(buffer.Turns), f.file("s.jsonl"))
	}
}

func TestConcurrentHooksRecordEachTurnOnce(t *testing.T) {
	f := start(t)
	var hooks sync.WaitGroup
	for i := range 40 {
		hooks.Go(func() {
			f.check(f.Record(t.Context(), "s", session.Exchange{Key: fmt.Sprint(i / 2), Prompt: "go on", Replies: []string{"Done."}}))
		})
	}
	hooks.Wait()
	if turns := f.read("s").Turns; len(turns) != 20 || turns[19].Number != 20 {
		t.Errorf("got %+v", turns)
	}
}

func TestDamageCostsOneTurn(t *testing.T) {
	f := start(t)
	f.say("s", "one", "a")
	f.check(os.WriteFile(f.path("s.jsonl"), []byte(f.file("s.jsonl")+`{"ts":"2026-`), 0o600))
	f.check(os.WriteFile(f.path("s.state"), []byte("{"), 0o600))
	f.say("s", "two", "b")
	if turns := f.read("s").Turns; len(turns) != 2 || turns[1].User != "two" || turns[1].Number != 2 {
		t.Errorf("got %+v", turns)
	}
}

func TestIdleBuffersExpire(t *testing.T) {
	f := start(t)
	for id, days := range map[session.SessionID]int{"old": 31, "recent": 29} {
		f.say(id, "q", "a")
		then := time.Now().AddDate(0, 0, -days)
		f.check(os.Chtimes(f.path(string(id)+".jsonl"), then, then))
	}
	f.say("now", "q", "a")
	if list, err := f.List(time.Time{}); err != nil || len(list) != 2 || list[0].ID != "now" || list[1].ID != "recent" {
		t.Errorf("got %+v, %v", list, err)
	}
}

func TestArchiveMovesOnlyTheTurnsNamed(t *testing.T) {
	f := start(t)
	f.say("s", "shown", "a")
	f.say("s", "later", "b")
	f.check(f.Archive(t.Context(), "s", 1))
	if live, archived := f.file("s.jsonl"), f.file("_archive/s.jsonl"); strings.Contains(live, "shown") || !strings.Contains(live, "later") ||
		!strings.Contains(archived, "shown") || strings.Contains(archived, "later") {
		t.Errorf("live %q, archived %q", live, archived)
	}
	f.check(f.Archive(t.Context(), "s", 2))
	f.say("s", "next", "c")
	if turns := f.read("s").Turns; len(turns) != 1 || turns[0].Number != 3 || strings.Count(f.file("_archive/s.jsonl"), "\n") != 2 {
		t.Errorf("got %+v", turns)
	}
}

func TestTheTurnThatPushedDoesNotCount(t *testing.T) {
	f := start(t)
	f.say("failed", "share it", "It failed.", "mcp__ctx__ctx_push")
	f.check(f.NotePush(t.Context(), "named"))
	f.say("named", "share it", "Pushed.")
	f.say("by-tool", "share it", "Pushed.", "mcp__ctx__ctx_push")
	f.say("bystander", "why?", "Because.")
	f.check(f.NotePush(t.Context(), "idle"))
	f.check(f.NotePrompt(t.Context(), "idle", "", "a new question", nil))
	f.say("idle", "", "An answer.")
	list, err := f.List(time.Time{})
	f.check(err)
	for _, s := range list {
		if want := s.ID != "named" && s.ID != "by-tool"; s.Undistilled != want || len(list) != 5 {
			t.Errorf("got %+v", s)
		}
	}
}

func TestReadRedactsWholeAndSeveredCredentials(t *testing.T) {
	f := start(t)
	for i, c := range secretstest.Credentials(1) {
		id, at := session.SessionID(fmt.Sprint(i)), strings.Index(c.Text, c.Secret)
		f.say(id, c.Text, "Noted.")
		kept := len(c.Secret) * 3 / 4
		f.say(id, "again", strings.Repeat(" x", 4096)[:4092-at-kept]+"\n"+c.Text)
		for _, turn := range f.read(id).Turns {
			if strings.Contains(turn.Line(), c.Secret[:kept]) {
				t.Errorf("%s shows in %.300s", c.Kind, turn.Line())
			}
		}
	}
	f.say("repeat", "use postgres://app:Xk29fLq8Zr4mWv7t@db.internal/shop", "Noted.")
	f.say("repeat", "and then?", "I logged in with Xk29fLq8Zr4mWv7t.")
	if reply := f.read("repeat").Turns[1].Assistant; strings.Contains(reply, "Xk29") {
		t.Errorf("a password shows where it is repeated: %s", reply)
	}
	key := secretstest.PrivateKey(1)
	f.say("key", strings.Repeat("x ", 900)+"\n"+key, "ok")
	if user := f.read("key").Turns[0].User; strings.Contains(user, strings.Split(key, "\n")[1]) {
		t.Errorf("half a private key shows: %s", user[1800:])
	}
}
