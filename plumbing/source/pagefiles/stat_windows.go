package pagefiles

import (
	"io/fs"
	"os"
	"path/filepath"
)

func statPath(path string) (Stat, fs.FileMode, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return Stat{}, 0, err
	}
	modified := info.ModTime().UnixNano()
	return Stat{Size: info.Size(), Modified: modified, Changed: modified}, info.Mode().Type(), nil
}

func statAt(dir *os.File, name string) (Stat, fs.FileMode, error) {
	return statPath(filepath.Join(dir.Name(), name))
}
