package workspace

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"gitctx/plumbing/fault"
	"gitctx/plumbing/gitcmd"
)

// Locate finds the host repository of dir and where its store belongs, whether
// or not the store exists. Config is left empty.
func Locate(dir string) (*Workspace, error) {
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
		return askGit(gitcmd.Inherit(dir), dir)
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

func locateByFolder(top string) (*Workspace, error) {
	store := filepath.Join(top, DirName)
	if isDir(filepath.Join(top, ".git")) && isDir(store) && ownedByUser(top) {
		return &Workspace{Root: top, Dir: store, Host: gitcmd.In(top)}, nil
	}
	return askGit(gitcmd.In(top), top)
}

func askGit(git gitcmd.Runner, dir string) (*Workspace, error) {
	ctx := context.Background()
	out, err := git.Line(ctx, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-toplevel")
	paths := strings.Split(filepath.FromSlash(out), "\n")
	if err != nil {
		return nil, fault.New(fault.Failed, "change to a work tree of your repository", "%w: %w", ErrNoRepository, err)
	}
	if len(paths) != 3 {
		return nil, fault.New(fault.Failed, "install git "+MinimumGit+" or later", "git cannot locate the repository of %s", dir)
	}
	gitDir, common, root := paths[0], paths[1], paths[2]
	w := &Workspace{Root: root, Host: gitcmd.In(root)}
	if nearestWorkTree(root) != root {
		w.Host = w.Host.WithEnv("GIT_DIR="+gitDir, "GIT_WORK_TREE="+root)
	}
	home := root
	if gitDir != common {
		home = mainWorkTree(ctx, common)
	}
	w.Dir = filepath.Join(home, DirName)
	return w, nil
}

// MinimumGit is the oldest git that takes settings from the environment.
const MinimumGit = "2.31"

// mainWorkTree is the folder that outlives a linked work tree.
func mainWorkTree(ctx context.Context, common string) string {
	if filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	// A submodule names its work tree; a bare repository has none.
	named, err := gitcmd.In(common).Line(ctx, "config", "--file", "config", "core.worktree")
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
