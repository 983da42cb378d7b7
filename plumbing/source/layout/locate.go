package layout

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
)

// Locate finds the host repository of dir and where its store belongs, whether
// or not the store exists. One that is out of place is put right first.
func Locate(dir string) (*Workspace, error) {
	w, err := locate(dir)
	if err != nil {
		return nil, err
	}
	return w, w.Settle()
}

func locate(dir string) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fault.New(fault.Failed, "name a folder inside your repository", "%w: %w", ErrNoRepository, err)
	}
	top := nearestWorkTree(dir)
	switch {
	case filepath.Base(top) == DirName:
		return locateByFolder(filepath.Dir(top))
	case os.Getenv("GIT_DIR") != "":
		return askGit(git.Inherit(dir), dir)
	case top == "":
		return nil, fault.New(fault.Failed, "change to your repository, or create one with `git init`", "%w", ErrNoRepository)
	}
	return locateByFolder(top)
}

func nearestWorkTree(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if filepath.Dir(dir) == dir {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// locateByFolder starts no process where the store exists.
func locateByFolder(top string) (*Workspace, error) {
	gitDir, common := gitDirsOf(top)
	if gitDir != "" && ownedByUser(top) && isDir(filepath.Join(common, storeName)) {
		return newWorkspace(top, gitDir, common), nil
	}
	return askGit(git.In(top), top)
}

// gitDirsOf follows a work tree's .git to its git directory, and that to the
// one which linked work trees share. Both are empty if it leads nowhere.
func gitDirsOf(top string) (gitDir, common string) {
	if gitDir = filepath.Join(top, ".git"); !isDir(gitDir) {
		gitDir = followPointer(gitDir, gitFilePrefix)
	}
	if gitDir == "" {
		return "", ""
	}
	return gitDir, cmp.Or(followPointer(filepath.Join(gitDir, "commondir"), ""), gitDir)
}

const gitFilePrefix = "gitdir: "

// followPointer gives the folder that a file names, or "".
func followPointer(file, prefix string) string {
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

func newWorkspace(root, gitDir, common string) *Workspace {
	w := &Workspace{Root: root, Common: common, Host: git.In(root)}
	w.Dir = filepath.Join(w.home(gitDir == common), DirName)
	return w
}

// home is the folder that holds .contexo. It outlives any linked work tree.
func (w *Workspace) home(inMain bool) string {
	if inMain && exists(filepath.Join(w.Root, DirName, ".git")) {
		return w.Root
	}
	if exists(filepath.Join(w.Common, DirName, ".git")) {
		return w.Common
	}
	if inMain {
		return w.Root
	}
	// After --separate-git-dir, git itself has no record of the main work tree.
	if noted := followPointer(w.homeNote(), ""); noted != "" {
		if gitDir, _ := gitDirsOf(noted); sameFile(gitDir, w.Common) {
			return noted
		}
	}
	return mainWorkTree(w.Common)
}

func askGit(git git.Runner, dir string) (*Workspace, error) {
	out, err := git.Line(context.Background(), "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-toplevel")
	paths := strings.Split(filepath.FromSlash(out), "\n")
	if err != nil {
		return nil, fault.New(fault.Failed, "change to a work tree of your repository", "%w: %w", ErrNoRepository, err)
	}
	if len(paths) != 3 {
		return nil, fault.New(fault.Failed, "install git "+MinimumGit+" or later", "git cannot locate the repository of %s", dir)
	}
	gitDir, common, root := paths[0], paths[1], paths[2]
	w := newWorkspace(root, gitDir, common)
	if nearestWorkTree(root) != root {
		w.Host = w.Host.WithEnv("GIT_DIR="+gitDir, "GIT_WORK_TREE="+root)
	}
	return w, nil
}

// MinimumGit is the oldest git that takes settings from the environment.
const MinimumGit = "2.31"

func mainWorkTree(common string) string {
	if filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	// A submodule names its work tree; a bare repository has none.
	named, err := git.In(common).Line(context.Background(), "config", "--file", "config", "core.worktree")
	switch {
	case err != nil:
		return common
	case filepath.IsAbs(named):
		return named
	}
	return filepath.Join(common, named)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// sameFile follows links.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
