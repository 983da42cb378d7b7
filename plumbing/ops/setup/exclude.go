package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/sys/files"
)

// The line goes first in info/exclude, so that taking it out restores the file
// whether or not that ended in a newline.
const excludeLine = "/" + host.PagesFolder + "/\n"

// exclude hides the store from the host, without touching a committed file.
func exclude(l *library.Library) error {
	path, patterns, err := readExcludes(l)
	if err != nil || strings.Contains("\n"+patterns, "\n"+excludeLine) {
		return err
	}
	return files.Write(path, []byte(excludeLine+patterns), 0o644)
}

func readExcludes(l *library.Library) (path, patterns string, err error) {
	path = filepath.Join(l.Host.Common, "info", "exclude")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return path, string(data), err
}

// unexclude also removes the file and its folder, if they hold nothing else.
func unexclude(l *library.Library) error {
	path, patterns, err := readExcludes(l)
	rest := strings.Replace("\n"+patterns, "\n"+excludeLine, "\n", 1)[1:]
	switch {
	case err != nil || rest == patterns:
		return err
	case rest != "":
		return files.Write(path, []byte(rest), 0o644)
	}
	err = os.Remove(path)
	_ = os.Remove(filepath.Dir(path))
	return err
}
