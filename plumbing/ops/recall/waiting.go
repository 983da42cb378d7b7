package recall

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gitctx/plumbing/sys/files"
)

// waitsFor is how long a cue is worth keeping.
const waitsFor = 30 * time.Minute

// waiting is a cue that came at a moment when its host takes no text: a subagent's
// task before the subagent exists, or a prompt on a host that only lets us speak after a tool.
type waiting struct {
	Session string
	// Kind is the type of the subagent, if the host names one.
	Kind string
	Cue  Cue

	path string
}

// queue holds the waiting cues of every session, a file each.
type queue string

// add keeps a cue. The same one is kept once, though two hosts' files run the hook.
func (q queue) add(w waiting) error {
	if _, there := q.first(func(old waiting) bool {
		return old.Session == w.Session && old.Kind == w.Kind && old.Cue.Text == w.Cue.Text
	}); there {
		return nil
	}
	w.Cue.Text = strings.ToValidUTF8(w.Cue.Text, " ")
	data, err := json.Marshal(w)
	if err != nil {
		return err
	}
	return files.Write(filepath.Join(string(q), fmt.Sprint(time.Now().UnixNano(), "-", os.Getpid())), data, 0o600)
}

// first gives the oldest cue that passes the test, and leaves it waiting.
func (q queue) first(test func(waiting) bool) (waiting, bool) {
	entries, _ := os.ReadDir(string(q))
	for _, entry := range entries {
		w := waiting{path: filepath.Join(string(q), entry.Name())}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > waitsFor {
			_ = os.Remove(w.path)
		} else if data, _ := os.ReadFile(w.path); !strings.HasPrefix(entry.Name(), files.TempPrefix) && json.Unmarshal(data, &w) == nil && test(w) {
			return w, true
		}
	}
	return waiting{}, false
}

// take is [queue.first] for one caller only.
func (q queue) take(test func(waiting) bool) (waiting, bool) {
	for {
		w, found := q.first(test)
		if !found {
			return w, false
		}
		if err := os.Remove(w.path); !os.IsNotExist(err) {
			return w, err == nil
		}
	}
}

// drop removes the cues of a session that has gone on to another prompt.
func (q queue) drop(session string) {
	for more := true; more; {
		_, more = q.take(func(w waiting) bool { return w.Session == session })
	}
}
