//go:build unix

package pagefiles

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

func statPath(path string) (Stat, fs.FileMode, error) { return fstatat(unix.AT_FDCWD, path) }

// statAt spares the system a walk of the whole path for each of many files.
func statAt(dir *os.File, name string) (Stat, fs.FileMode, error) {
	return fstatat(int(dir.Fd()), name)
}

func fstatat(dir int, name string) (Stat, fs.FileMode, error) {
	var s unix.Stat_t
	if err := unix.Fstatat(dir, name, &s, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return Stat{}, 0, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	var mode fs.FileMode
	if s.Mode&unix.S_IFMT == unix.S_IFDIR {
		mode = fs.ModeDir
	}
	return Stat{
		Size: s.Size, Modified: s.Mtim.Nano(), Changed: s.Ctim.Nano(),
		Inode: s.Ino, Device: uint32(s.Dev), UID: s.Uid, GID: s.Gid,
	}, mode, nil
}
