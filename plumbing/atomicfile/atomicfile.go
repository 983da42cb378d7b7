// Package atomicfile replaces files by temp file and rename, so that a reader
// or a crash sees the old content or the new, never a part.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// TempPrefix starts the name of every temp file.
const TempPrefix = ".ctx-tmp-"

// Write replaces path with data. The folder must exist.
func Write(path string, data []byte, perm fs.FileMode) error {
	staged, err := Stage(filepath.Dir(path), data, perm, false)
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return staged.Publish(path)
}

// Staged is the path of a complete temp file.
type Staged string

// Stage writes data to a temp file in dir, which must be on the destination's
// file system. Durable data reaches the disk before Stage returns.
func Stage(dir string, data []byte, perm fs.FileMode, durable bool) (Staged, error) {
	name := filepath.Join(dir, TempPrefix+strconv.FormatUint(rand.Uint64(), 36))
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	if err == nil && durable {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		Staged(name).Discard()
		return "", err
	}
	return Staged(name), nil
}

// Publish moves the temp file to path.
func (s Staged) Publish(path string) error {
	if err := os.Rename(string(s), path); err != nil {
		s.Discard()
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	return nil
}

// Discard removes the temp file.
func (s Staged) Discard() { _ = os.Remove(string(s)) }
