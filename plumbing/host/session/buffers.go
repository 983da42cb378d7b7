// Package session keeps what was said in agent sessions, on this machine only,
// until it is distilled into a page.
//
// Each session has a buffer, <id>.jsonl, with one [Turn] a line. Beside it,
// <id>.prompt holds a prompt that awaits its reply, and <id>.state the little
// that one hook must tell the next. Hooks write text as it comes; credentials
// are redacted by [Buffers.Read], the only way out.
package session

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/files"
)

const (
	bufferSuffix = ".jsonl"
	promptSuffix = ".prompt"
	stateSuffix  = ".state"
	lockFile     = ".lock"

	private  = 0o600
	lockWait = 3 * time.Second // well inside a hook's timeout
)

// Disabled reports whether the user has turned capture off.
func Disabled() bool { return os.Getenv("CONTEXO_CAPTURE_DISABLE") == "1" }

// SessionID names a session. It is safe as a file name.
type SessionID string

// NewSessionID takes a host's id. One that is no safe file name in ASCII is replaced by its hash.
func NewSessionID(id string) SessionID {
	if _, err := page.ParseSlug(id); err != nil || utf8.RuneCountInString(id) < len(id) {
		return SessionID("session-" + digest(id))
	}
	return SessionID(id)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// Buffers is the folder that holds a project's buffers.
type Buffers string

// LockPath is the file that every change of a buffer locks.
func (b Buffers) LockPath() string { return filepath.Join(string(b), lockFile) }

func (b Buffers) path(id SessionID, suffix string) string {
	return filepath.Join(string(b), string(id)+suffix)
}

// state is what one hook of a session tells the next. Losing it costs at most a doubled turn.
type state struct {
	LastTurn int      `json:"last_turn,omitempty"` // numbering goes on after archiving
	LastKey  string   `json:"last_key,omitempty"`
	Seen     []seen   `json:"seen,omitempty"`
	OpenKey  string   `json:"open_key,omitempty"` // of the turn in progress, as are the next three
	Tools    []string `json:"tools,omitempty"`
	Files    []string `json:"files,omitempty"`
	Pushed   bool     `json:"pushed,omitempty"`
	// Unfinished says that the last turn was recorded before its reply, which may still come.
	Unfinished bool `json:"unfinished,omitempty"`
	// PushTurns ended in a successful push.
	PushTurns []int `json:"push_turns,omitempty"`
}

// seen recognises a turn that a hook reports again.
type seen struct {
	Reply  string `json:"r"` // digest of key and reply
	Prompt string `json:"p"`
}

func (b Buffers) state(id SessionID) state {
	var s state
	if data, err := os.ReadFile(b.path(id, stateSuffix)); err != nil || json.Unmarshal(data, &s) != nil {
		return state{}
	}
	return s
}

// update runs change under the folder's lock, and saves the session's state if that changed.
func (b Buffers) update(ctx context.Context, id SessionID, change func(*state) error) error {
	if err := os.MkdirAll(string(b), 0o700); err != nil {
		return err
	}
	unlock, err := files.Lock(ctx, b.LockPath(), lockWait)
	if err != nil {
		return err
	}
	defer unlock()

	s := b.state(id)
	before := encode(s)
	if err := change(&s); err != nil {
		return err
	}
	if after := encode(s); !bytes.Equal(after, before) {
		return files.Write(b.path(id, stateSuffix), after, private)
	}
	return nil
}

// readIfThere treats a missing file as an empty one.
func readIfThere(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}
