package session

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/sys/files"
)

const (
	keptFor      = 30 * 24 * time.Hour
	archiveName  = "_archive"
	archiveBytes = 32 << 20
)

// Archive moves the session's turns up to and including number through into
// _archive/. Later turns stay in the buffer.
func (b Buffers) Archive(ctx context.Context, id SessionID, through int) error {
	return b.update(ctx, id, func(s *state) error {
		path := b.path(id, bufferSuffix)
		data, err := readIfThere(path)
		if err != nil {
			return err
		}
		turns, _ := decode(data)
		stay := slices.IndexFunc(turns, func(t Turn) bool { return t.Number > through })
		if stay < 0 {
			stay = len(turns)
		}
		if stay == 0 {
			return nil
		}
		if err := Buffers(filepath.Join(string(b), archiveName)).keep(id, turns[:stay]); err != nil {
			return err
		}
		s.LastTurn = max(s.LastTurn, through)
		s.PushTurns = slices.DeleteFunc(s.PushTurns, func(number int) bool { return number <= through })
		if stay == len(turns) {
			return os.Remove(path)
		}
		return files.Write(path, encodeAll(turns[stay:], 0), private)
	})
}

// keep adds turns to an archive, and drops its oldest files when it grows too large.
func (b Buffers) keep(id SessionID, turns []Turn) error {
	if err := os.MkdirAll(string(b), 0o700); err != nil {
		return err
	}
	path := b.path(id, bufferSuffix)
	data, err := readIfThere(path)
	if err != nil {
		return err
	}
	all, dropped := decode(data)
	all = append(all, turns...)
	drop := max(len(all)-mostTurns, 0)
	if err := files.Write(path, encodeAll(all[drop:], dropped+drop), private); err != nil {
		return err
	}
	files := b.files("")
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, file := range files {
		if size += file.Size(); size > archiveBytes {
			b.discard(file)
		}
	}
	return nil
}

// expire deletes idle buffers. The files around them, and the archive, are
// looked at only when thorough, to spare most hooks the time.
func (b Buffers) expire(thorough bool) {
	suffix := bufferSuffix
	if thorough {
		suffix = ""
		Buffers(filepath.Join(string(b), archiveName)).expire(false)
	}
	for _, file := range b.files(suffix) {
		if time.Since(file.ModTime()) > keptFor && file.Name() != lockFile {
			b.discard(file)
		}
	}
}

// files and discard are housekeeping: what fails now is tried again by a later hook.
func (b Buffers) files(suffix string) []fs.FileInfo {
	entries, _ := os.ReadDir(string(b))
	var files []fs.FileInfo
	for _, entry := range entries {
		if entry.IsDir() || !strings.HasSuffix(entry.Name(), suffix) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	return files
}

func (b Buffers) discard(file fs.FileInfo) { _ = os.Remove(filepath.Join(string(b), file.Name())) }
