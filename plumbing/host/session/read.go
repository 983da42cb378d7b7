package session

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"gitctx/plumbing/text/invisible"
	"gitctx/plumbing/text/secrets"
)

// Summary describes one buffer.
type Summary struct {
	ID      SessionID `json:"id"`
	Turns   int       `json:"turns"`
	Written time.Time `json:"written"`
	// Undistilled is false when every turn ended in a successful push.
	Undistilled bool `json:"-"`
}

// List describes the buffers that were written after since and hold a turn, newest first.
func (b Buffers) List(since time.Time) ([]Summary, error) {
	entries, err := os.ReadDir(string(b))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	summaries := []Summary{}
	for _, entry := range entries {
		name, isBuffer := strings.CutSuffix(entry.Name(), bufferSuffix)
		info, err := entry.Info()
		if !isBuffer || err != nil || !info.Mode().IsRegular() || !info.ModTime().After(since) {
			continue
		}
		id := SessionID(name)
		data, err := readIfThere(b.path(id, bufferSuffix))
		if err != nil {
			return nil, err
		}
		if turns, _ := decode(data); len(turns) > 0 {
			pushes := b.state(id).PushTurns
			undistilled := slices.ContainsFunc(turns, func(t Turn) bool { return !slices.Contains(pushes, t.Number) })
			summaries = append(summaries, Summary{ID: id, Turns: len(turns), Written: info.ModTime(), Undistilled: undistilled})
		}
	}
	slices.SortStableFunc(summaries, func(a, b Summary) int { return b.Written.Compare(a.Written) })
	return summaries, nil
}

// Knows reports whether a hook has heard from the session, even if it has no turns now.
func (b Buffers) Knows(id SessionID) bool {
	return slices.ContainsFunc([]string{bufferSuffix, stateSuffix, promptSuffix}, func(suffix string) bool {
		_, err := os.Stat(b.path(id, suffix))
		return err == nil
	})
}

// Buffer is a session's turns, oldest first, fit to be shown.
type Buffer struct {
	ID      SessionID
	Turns   []Turn
	Dropped int // turns lost to the cap
}

// Read gives a buffer without hidden characters and credentials.
func (b Buffers) Read(id SessionID) (*Buffer, error) {
	data, err := readIfThere(b.path(id, bufferSuffix))
	if err != nil {
		return nil, err
	}
	turns, dropped := decode(data)
	var texts []*string
	for i := range turns {
		turn := &turns[i]
		turn.User = invisible.Remove(withoutSeveredSecret(turn.User, userLimit))
		turn.Assistant = invisible.Remove(withoutSeveredSecret(turn.Assistant, assistantLimit))
		texts = append(texts, &turn.User, &turn.Assistant)
	}
	return &Buffer{ID: id, Turns: turns, Dropped: dropped}, redact(texts)
}

func redact(texts []*string) error {
	// Scanned together, a password that one turn gives away is found where
	// another repeats it. This may fail, or a match may span two texts.
	const separator = "\n\x00\n"
	var all strings.Builder
	for _, text := range texts {
		all.WriteString(*text + separator)
	}
	if together, err := secrets.Redact(all.String()); err == nil && strings.Count(together, separator) == len(texts) {
		for _, text := range texts {
			*text, together, _ = strings.Cut(together, separator)
		}
	}
	for _, text := range texts {
		var err error
		if *text, err = secrets.Redact(*text); err != nil {
			return err
		}
	}
	return nil
}

// withoutSeveredSecret ends a text that was cut at limit before its last word,
// or before an unfinished private key: no rule knows half a credential.
func withoutSeveredSecret(text string, limit int) string {
	body, cut := strings.CutSuffix(text, ellipsis)
	if !cut || len(text) < limit-utf8.UTFMax {
		return text
	}
	if key := strings.LastIndex(body, "-----BEGIN"); key >= 0 && !strings.Contains(body[key:], "-----END") {
		return body[:key] + "[REDACTED private-key]" + ellipsis
	}
	kept := strings.TrimRightFunc(body, func(r rune) bool { return r > ' ' && r < utf8.RuneSelf })
	if word := body[len(kept):]; len(word) > 256 && !strings.ContainsAny(word, "0123456789") {
		return text // so long a run without a digit is no token
	}
	return kept + ellipsis
}
