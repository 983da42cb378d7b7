package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Exists does not follow a link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir follows links.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Real gives a path as an absolute one without links.
func Real(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// Same follows links.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Within gives path relative to dir, with forward slashes, if it is inside.
func Within(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// FromURIPath gives the file that the path of a file: URI names. On Windows,
// that is "c:/x" for "/c:/x". Any other path stays as it is.
func FromURIPath(path string) string {
	if rest, ok := strings.CutPrefix(path, "/"); ok && strings.HasSuffix(filepath.VolumeName(rest), ":") {
		return rest
	}
	return path
}

// GitFilePrefix starts a .git that is a pointer.
const GitFilePrefix = "gitdir: "

// FollowPointer gives the folder that a file names, or "".
func FollowPointer(file, prefix string) string {
	text, _ := os.ReadFile(file)
	named, ok := strings.CutPrefix(strings.TrimRight(string(text), "\r\n"), prefix)
	if !ok || named == "" {
		return ""
	}
	if !filepath.IsAbs(named) {
		// Join would cancel ".." against a folder that may be a link.
		named = filepath.Dir(file) + string(filepath.Separator) + named
	}
	dir, _ := filepath.EvalSymlinks(named)
	return dir
}

// WritePointer is the reverse of [FollowPointer].
func WritePointer(file, prefix, target string) error {
	return Write(file, fmt.Appendf(nil, "%s%s\n", prefix, filepath.ToSlash(PathFrom(file, target))), 0o644)
}

// PathFrom is relative where it can be, so that the repository can be moved or copied.
func PathFrom(file, target string) string {
	dir, err := filepath.EvalSymlinks(filepath.Dir(file))
	real, _ := filepath.EvalSymlinks(target)
	if relative, relErr := filepath.Rel(dir, real); err == nil && relErr == nil {
		return relative
	}
	return target
}

// Settled reports whether any later write must change a file's time, which is in
// nanoseconds. Within one tick of the file system's clock, it need not.
func Settled(fileTime int64, now time.Time) bool {
	tick := 20 * time.Millisecond
	if fileTime%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return fileTime < now.Add(-tick).UnixNano()
}

// Cause is err without the path that it may name.
func Cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
