package setup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/sys/git"
)

func checkGit(ctx context.Context) Check {
	const fix = "install git " + host.MinimumGit + " or later, and put it first on PATH"
	version, err := git.In(".").Line(ctx, "version")
	switch {
	case err != nil:
		return Check{"git", Problem, err.Error(), fix}
	case slices.Compare(release(strings.TrimPrefix(version, "git version ")), release(host.MinimumGit)) < 0:
		return Check{"git", Problem, version + " is too old", fix}
	}
	return passed("git", version)
}

// release is the major and minor number of a version.
func release(version string) []int {
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor)
	return []int{major, minor}
}

// checkPath matters because the wiring names the programs, not their paths.
func checkPath() Check {
	self, _ := os.Executable()
	var missing, found []string
	fix := fmt.Sprintf("run `export PATH='%s':\"$PATH\"`, add that to your shell's profile, and restart your agent", strings.ReplaceAll(filepath.Dir(self), "'", `'\''`))
	if runtime.GOOS == "windows" {
		fix = "add " + filepath.Dir(self) + " to PATH, and restart your agent"
	}
	for _, program := range []string{"git-ctx", "mcp-ctx"} {
		if path, ok := git.FindProgram(program); ok {
			found = append(found, path)
			continue
		}
		missing = append(missing, program)
		if _, beside := git.FindProgram(filepath.Join(filepath.Dir(self), program)); !beside {
			fix = "install both programs in one folder on PATH: `make install` in git-ctx's source, or unpack a release there"
		}
	}
	if len(missing) > 0 {
		return Check{"PATH", Problem, "not on PATH: " + strings.Join(missing, ", "), fix}
	}
	return passed("PATH", strings.Join(found, ", "))
}

func checkIdentity(ctx context.Context, l *library.Library) Check {
	user, err := l.Host.Git.User(ctx)
	switch {
	case err != nil:
		return Failed("identity", err)
	case user.Name == "" || user.Email == "":
		return Check{"identity", Warning, "git lacks your name or address, which pages and commits carry",
			"run `git config --global user.name NAME` and `git config --global user.email ADDRESS`"}
	}
	return passed("identity", user.Name+" <"+user.Email+">")
}
