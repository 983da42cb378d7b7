package recall

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gitctx/plumbing/host"
)

// sessionsKept bounds the state on disk. The sessions that were told something least recently go first.
const sessionsKept = 100

// memory is what one listener has been told: a folder with a file for
// each thing. Creating a file is atomic, so concurrent hooks need no lock.
type memory struct{ dir string }

// Listener is one context of a model: a session, or a subagent in it. What a
// subagent is told never reaches the main conversation, so each has its own allowance.
type Listener struct{ Session, Subagent string }

// Forget is for when the host has emptied the context, as compaction does: everything may be said again.
func (to Listener) Forget(h *host.Host) { to.memory(h).forget() }

func (to Listener) memory(h *host.Host) memory {
	return memory{filepath.Join(h.CachePath("recall"), fileName(to.Session+to.Subagent))}
}

func (m memory) path(key string) string { return filepath.Join(m.dir, fileName(key)) }

// fileName makes any id or path safe as a name.
func fileName(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:10])
}

func (m memory) has(key string) bool {
	_, err := os.Lstat(m.path(key))
	return err == nil
}

// claim is true for the first caller only. Where nothing can be remembered it
// is always false: silence is better than the same text after every tool call.
func (m memory) claim(key string) bool {
	if _, err := os.Lstat(m.dir); err != nil {
		m.forgetOldest()
		_ = os.MkdirAll(m.dir, 0o700)
	}
	file, err := os.OpenFile(m.path(key), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return err == nil && file.Close() == nil
}

func (m memory) forget() { _ = os.RemoveAll(m.dir) }

func (m memory) forgetOldest() {
	parent := filepath.Dir(m.dir)
	sessions, _ := os.ReadDir(parent)
	if len(sessions) < sessionsKept {
		return
	}
	used := map[string]time.Time{}
	for _, session := range sessions {
		if info, err := session.Info(); err == nil {
			used[session.Name()] = info.ModTime()
		}
	}
	slices.SortFunc(sessions, func(a, b os.DirEntry) int { return used[b.Name()].Compare(used[a.Name()]) })
	for _, session := range sessions[sessionsKept-1:] {
		memory{filepath.Join(parent, session.Name())}.forget()
	}
}
