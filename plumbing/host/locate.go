package host

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/git"
)

// Find gives the repository that dir is in. It starts no process where git-ctx is set up.
func Find(dir string) (*Host, error) {
	dir, err := files.Real(dir)
	if err != nil {
		return nil, fault.New(fault.Failed, "name a folder inside your repository", "%w: %w", ErrNoRepository, err)
	}
	top := nearestWorkTree(dir)
	switch {
	case filepath.Base(top) == PagesFolder:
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
		if files.Exists(filepath.Join(dir, ".git")) {
			return dir
		}
		if filepath.Dir(dir) == dir {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

func locateByFolder(top string) (*Host, error) {
	gitDir, common := gitDirsOf(top)
	if gitDir != "" && ownedByUser(top) && files.IsDir(filepath.Join(common, storeName)) {
		return newHost(top, gitDir, common), nil
	}
	return askGit(git.In(top), top)
}

// gitDirsOf follows a work tree's .git to its git directory, and that to the
// one which linked work trees share. Both are empty if it leads nowhere.
func gitDirsOf(top string) (gitDir, common string) {
	if gitDir = filepath.Join(top, ".git"); !files.IsDir(gitDir) {
		gitDir = files.FollowPointer(gitDir, files.GitFilePrefix)
	}
	if gitDir == "" {
		return "", ""
	}
	return gitDir, cmp.Or(files.FollowPointer(filepath.Join(gitDir, "commondir"), ""), gitDir)
}

func newHost(root, gitDir, common string) *Host {
	h := &Host{Root: root, Common: common, Git: &git.Folder{Runner: git.In(root)}}
	h.home = h.findHome(gitDir == common)
	// After --separate-git-dir, git itself has no record of the main work tree.
	if separate := gitDir == common && filepath.Dir(common) != root; separate && files.IsDir(h.StoreDir()) && files.FollowPointer(h.homeNote(), "") != root {
		_ = files.WritePointer(h.homeNote(), "", root)
	}
	return h
}

func (h *Host) homeNote() string { return h.LocalPath("home") }

// findHome gives the folder that holds .contexo. It outlives any linked work tree.
func (h *Host) findHome(inMain bool) string {
	if inMain && files.Exists(filepath.Join(h.Root, PagesFolder, ".git")) {
		return h.Root
	}
	if files.Exists(filepath.Join(h.Common, PagesFolder, ".git")) {
		return h.Common
	}
	if inMain {
		return h.Root
	}
	if noted := files.FollowPointer(h.homeNote(), ""); noted != "" {
		if gitDir, _ := gitDirsOf(noted); files.Same(gitDir, h.Common) {
			return noted
		}
	}
	return mainWorkTree(h.Common)
}

func askGit(git git.Runner, dir string) (*Host, error) {
	out, err := git.Line(context.Background(), "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-toplevel")
	paths := strings.Split(filepath.FromSlash(out), "\n")
	if err != nil {
		return nil, fault.New(fault.Failed, "change to a work tree of your repository", "%w: %w", ErrNoRepository, err)
	}
	if len(paths) != 3 {
		return nil, fault.New(fault.Failed, "install git "+MinimumGit+" or later", "git cannot locate the repository of %s", dir)
	}
	gitDir, common, root := paths[0], paths[1], paths[2]
	h := newHost(root, gitDir, common)
	if nearestWorkTree(root) != root {
		h.Git.Runner = h.Git.Runner.WithEnv("GIT_DIR="+gitDir, "GIT_WORK_TREE="+root)
	}
	return h, nil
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

// HasLinkedWorkTrees reports whether the repository has any from `git worktree add`.
func (h *Host) HasLinkedWorkTrees() bool { return files.IsDir(filepath.Join(h.Common, "worktrees")) }
