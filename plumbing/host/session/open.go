package session

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gitctx/plumbing/sys/files"
)

// NotePrompt keeps a prompt until its reply is recorded. An earlier one that got no reply,
// as after an interruption, is recorded first; soFar tells what its host has of that turn.
func (b Buffers) NotePrompt(ctx context.Context, id SessionID, key, prompt string, soFar func() Exchange) error {
	if prompt = Cut(Spoken(prompt), userLimit); prompt == "" {
		return nil
	}
	return b.update(ctx, id, func(s *state) error {
		path := b.path(id, promptSuffix)
		switch earlier, _ := os.ReadFile(path); {
		case key == s.OpenKey && strings.Contains(string(earlier), prompt):
			return nil
		case key == s.OpenKey && key != "" && len(earlier) > 0:
			prompt = Cut(string(earlier)+"\n\n"+prompt, userLimit) // typed while the agent worked
		default:
			if err := b.recordOpen(id, s, soFar); err != nil {
				return err
			}
			s.OpenKey, s.Pushed, s.Unfinished = key, false, false
		}
		return files.Write(path, []byte(prompt), private)
	})
}

// RecordOpen records the turn in progress, if there is one. A reply that comes after all completes it.
func (b Buffers) RecordOpen(ctx context.Context, id SessionID, soFar func() Exchange) error {
	if !files.Exists(b.path(id, promptSuffix)) {
		return nil
	}
	return b.update(ctx, id, func(s *state) error { return b.recordOpen(id, s, soFar) })
}

// RecordAllOpen is [Buffers.RecordOpen] for each session that was prompted after since.
func (b Buffers) RecordAllOpen(ctx context.Context, since time.Time) (err error) {
	for _, file := range b.files(promptSuffix) {
		if file.ModTime().After(since) {
			err = errors.Join(err, b.RecordOpen(ctx, SessionID(strings.TrimSuffix(file.Name(), promptSuffix)), nil))
		}
	}
	return err
}

func (b Buffers) recordOpen(id SessionID, s *state, soFar func() Exchange) error {
	noted, err := readIfThere(b.path(id, promptSuffix))
	if len(noted) == 0 || s.Unfinished {
		return err
	}
	var e Exchange
	if soFar != nil {
		if e = soFar(); !strings.Contains(e.Prompt, strings.TrimSuffix(string(noted), ellipsis)) {
			e = Exchange{} // of another turn
		}
	}
	turn := s.turnOf(e)
	turn.User = string(noted)
	if err := b.store(id, s, turn, "", ""); err != nil {
		return err
	}
	s.LastKey, s.Tools, s.Files, s.Unfinished = s.OpenKey, nil, nil, true
	return nil
}

// NoteTool keeps a tool's name and files for the turn in progress.
func (b Buffers) NoteTool(ctx context.Context, id SessionID, tool string, files []string) error {
	return b.update(ctx, id, func(s *state) error {
		s.Tools, s.Files = addNames(s.Tools, tool), addNames(s.Files, files...)
		return nil
	})
}

// NotePush says that a push has succeeded, so that the turn in progress does
// not count as undistilled. The id is the pushing session's, or empty if unknown.
func (b Buffers) NotePush(ctx context.Context, id SessionID) error {
	return b.update(ctx, id, func(s *state) error {
		s.Pushed = id != ""
		return files.Write(filepath.Join(string(b), pushMarker), nil, private)
	})
}
