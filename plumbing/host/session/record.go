package session

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/sys/files"
)

const (
	mostTurns    = 500
	droppedAtCap = 100
	mostSeen     = 64
	pushMarker   = ".pushed"
)

// Exchange is a finished turn, as far as one hook knows it.
type Exchange struct {
	Key string // the host's name for the turn, if it has one
	// KeyIsTime means that Key names only this report, so the key of the turn's prompt is better.
	KeyIsTime bool
	// Prolonged means that a hook kept the last turn going: Prompt is that hook's, and Replies start over.
	Prolonged bool
	Prompt    string
	Replies   []string // the assistant's messages, oldest first
	Tools     []string
	Files     []string
}

// RecordAside adds a subagent's conclusion as a turn of its own, once, and leaves the turn in progress open.
func (b Buffers) RecordAside(ctx context.Context, id SessionID, e Exchange) error {
	return b.update(ctx, id, func(s *state) error {
		turn := new(state).turnOf(e)
		mark := seen{Reply: digest(e.Key + "\x00" + turn.Assistant)}
		if turn.Assistant == "" || slices.Contains(s.Seen, mark) {
			return nil
		}
		s.Seen, s.LastKey = append(s.Seen[max(len(s.Seen)-mostSeen+1, 0):], mark), ""
		turn.User = Cut("(subagent) "+turn.User, userLimit)
		return b.store(id, s, turn, "", "")
	})
}

// turnOf adds what earlier hooks noted of the turn in progress.
func (s *state) turnOf(e Exchange) Turn {
	return Turn{
		Time:      time.Now().UTC().Truncate(time.Second),
		User:      Spoken(e.Prompt),
		Assistant: joinReplies(e.Replies),
		Tools:     addNames(addNames(nil, e.Tools...), s.Tools...),
		Files:     addNames(addNames(nil, e.Files...), s.Files...),
	}
}

// Record adds a turn to the session's buffer, once however often it is reported.
// A further reply under the same key extends the turn.
func (b Buffers) Record(ctx context.Context, id SessionID, e Exchange) error {
	return b.update(ctx, id, func(s *state) error {
		noted, err := readIfThere(b.path(id, promptSuffix))
		if err != nil {
			return err
		}
		if e.KeyIsTime && s.OpenKey != "" {
			e.Key = s.OpenKey
		}
		mine := len(noted) > 0 && (e.Key == "" || s.OpenKey == "" || e.Key == s.OpenKey)
		turn := s.turnOf(e)
		// A transcript can lag by a whole turn; a prompt noted under the turn's key cannot.
		if mine && (turn.User == "" || e.Key == s.OpenKey && !strings.Contains(turn.User, string(noted))) {
			turn.User = string(noted)
		}
		turn.User = Cut(turn.User, userLimit)

		final := joinReplies(e.Replies[max(len(e.Replies)-1, 0):])
		mark := seen{Reply: digest(e.Key + "\x00" + final), Prompt: digest(turn.User)}
		// The first report of a turn uses up its noted prompt, so a second may have another or none.
		anyPrompt := turn.User == "" || e.Key != "" && e.Key == s.OpenKey && !mine
		repeated := slices.ContainsFunc(s.Seen, func(old seen) bool { return old == mark || anyPrompt && old.Reply == mark.Reply })
		askedAgain := mine && e.Key == ""
		if repeated && !askedAgain || turn.User == "" && turn.Assistant == "" {
			return nil
		}
		if e.Prolonged && s.LastKey != "" {
			turn.User, s.Unfinished = "", true
		}
		if err := b.store(id, s, turn, e.Key, final); err != nil {
			return err
		}
		s.Seen = append(s.Seen[max(len(s.Seen)-mostSeen+1, 0):], mark)
		s.LastKey, s.Tools, s.Files, s.Pushed, s.Unfinished = e.Key, nil, nil, false, false
		if mine {
			return os.Remove(b.path(id, promptSuffix))
		}
		return nil
	})
}

func (b Buffers) store(id SessionID, s *state, turn Turn, key, final string) error {
	path := b.path(id, bufferSuffix)
	data, err := readIfThere(path)
	if err != nil {
		return err
	}
	last, lastLine := lastTurn(data)
	endedInPush := s.Pushed || b.pushedDuring(turn, last.Time)
	if last.Number > 0 && (s.Unfinished || key != "" && key == s.LastKey) && (turn.User == "" || turn.User == last.User) {
		if last.Assistant = joinReplies([]string{last.Assistant, final}); s.Unfinished && turn.Assistant != "" {
			last.Assistant = turn.Assistant
		}
		last.Tools, last.Files = addNames(last.Tools, turn.Tools...), addNames(last.Files, turn.Files...)
		turn, err = last, files.Write(path, append(data[:lastLine], encode(last)...), private)
	} else {
		turn.Number = max(last.Number, s.LastTurn) + 1
		err = appendTurn(path, data, turn)
	}
	s.LastTurn = turn.Number
	if endedInPush {
		s.PushTurns = append(s.PushTurns, turn.Number)
	}
	b.expire(turn.Number == 1)
	return err
}

// lastTurn decodes only the end of a buffer, and says where the turn's line starts.
func lastTurn(data []byte) (Turn, int) {
	for len(data) > 0 {
		start := bytes.LastIndexByte(data[:len(data)-1], '\n') + 1
		if turns, _ := decode(data[start:]); len(turns) > 0 {
			return turns[0], start
		}
		data = data[:start]
	}
	return Turn{}, 0
}

// pushedDuring reports whether the turn called ctx_push, and a push has
// succeeded since the turn before it.
func (b Buffers) pushedDuring(turn Turn, since time.Time) bool {
	if !slices.ContainsFunc(turn.Tools, func(tool string) bool { return strings.HasSuffix(tool, "ctx_push") }) {
		return false
	}
	marker, err := os.Stat(filepath.Join(string(b), pushMarker))
	return err == nil && !marker.ModTime().Before(since)
}

// appendTurn adds a line to the buffer at path, which holds data.
func appendTurn(path string, data []byte, turn Turn) error {
	count := bytes.Count(data, []byte("\n"))
	if bytes.HasPrefix(data, []byte(`{"truncated"`)) {
		count--
	}
	if count >= mostTurns {
		turns, dropped := decode(data)
		drop := min(droppedAtCap, len(turns))
		return files.Write(path, encodeAll(append(turns[drop:], turn), dropped+drop), private)
	}
	line := encode(turn)
	if len(data) > 0 && data[len(data)-1] != '\n' {
		line = append([]byte("\n"), line...) // a killed hook left half a line
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, private)
	if err != nil {
		return err
	}
	_, err = file.Write(line)
	return errors.Join(err, file.Close())
}
