// Package files replaces files by temp file and rename, so that a reader or a
// crash sees the old content or the new. It also locks them, and checks paths.
package files

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rogpeppe/go-internal/robustio"
)

// TempPrefix starts the name of every temp file.
const TempPrefix = ".ctx-tmp-"

// Write replaces path with data, and makes its folder if need be.
func Write(path string, data []byte, perm fs.FileMode) error {
	staged, err := Stage(filepath.Dir(path), data, perm, false)
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return staged.Publish(path)
}

// WriteJSON is [Write] for a record of local state.
func WriteJSON[T any](path string, record T, perm fs.FileMode) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return Write(path, data, perm)
}

// ReadJSON reports whether there was a record that could be read.
func ReadJSON[T any](path string, record *T) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, record) == nil
}

// Staged is the path of a complete temp file.
type Staged string

// Create opens a new temp file in dir, which it makes if need be.
func Create(dir string, perm fs.FileMode) (*os.File, error) {
	name := filepath.Join(dir, TempPrefix+strconv.FormatUint(rand.Uint64(), 36))
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(dir, 0o755) == nil {
		return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	}
	return file, err
}

// Stage writes data to a temp file in dir, which must be on the destination's
// file system. Durable data reaches the disk before Stage returns.
func Stage(dir string, data []byte, perm fs.FileMode, durable bool) (Staged, error) {
	file, err := Create(dir, perm)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	if err == nil && durable {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		Staged(file.Name()).Discard()
		return "", err
	}
	return Staged(file.Name()), nil
}

// Publish moves the temp file to path.
func (s Staged) Publish(path string) error {
	// Windows refuses while a reader or a virus scanner has path open, so this retries there.
	if err := robustio.Rename(string(s), path); err != nil {
		s.Discard()
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	return nil
}

// Discard removes the temp file.
func (s Staged) Discard() { _ = os.Remove(string(s)) }

// Append adds lines to a private log. When that grows past limit bytes, the
// older half of what it held goes.
func Append(path string, lines []byte, limit int) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(lines)
	size, _ := file.Seek(0, io.SeekCurrent)
	if err = errors.Join(err, file.Close()); err != nil || size <= int64(limit) {
		return err
	}
	all, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	_, kept, _ := bytes.Cut(all[max(len(all)-len(lines)-limit/2, 0):], []byte("\n"))
	return Write(path, kept, 0o600)
}
