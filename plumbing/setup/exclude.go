package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gitctx/plumbing/atomicfile"
	"gitctx/plumbing/workspace"
)

// The line goes first in info/exclude, so that taking it out restores the file
// whether or not that ended in a newline.
const excludeLine = "/" + workspace.DirName + "/\n"

// exclude hides the store from the host, without touching a committed file.
func exclude(ws *workspace.Workspace) error {
	path, patterns, err := readExcludes(ws)
	if err != nil || strings.Contains("\n"+patterns, "\n"+excludeLine) {
		return err
	}
	return atomicfile.Write(path, []byte(excludeLine+patterns), 0o644)
}

func readExcludes(ws *workspace.Workspace) (path, patterns string, err error) {
	path = filepath.Join(ws.Common, "info", "exclude")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return path, string(data), err
}

// unexclude also removes the file and its folder, if they hold nothing else.
func unexclude(ws *workspace.Workspace) error {
	path, patterns, err := readExcludes(ws)
	rest := strings.Replace("\n"+patterns, "\n"+excludeLine, "\n", 1)[1:]
	switch {
	case err != nil || rest == patterns:
		return err
	case rest != "":
		return atomicfile.Write(path, []byte(rest), 0o644)
	}
	err = os.Remove(path)
	_ = os.Remove(filepath.Dir(path))
	return err
}
