package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/files"
)

// checkAccess tries what a write would, in every place that one needs: a command
// under sudo leaves any of them to root. It reports only what is wrong.
func checkAccess(ctx context.Context, l *library.Library) []Check {
	var checks []Check
	locks := []string{l.Home.LocalPath("lock"), session.Buffers(l.Home.PendingDir()).LockPath()}
	cacheLocks, _ := fs.Glob(os.DirFS(l.Home.CachePath("")), "*.lock")
	for _, name := range cacheLocks {
		locks = append(locks, l.Home.CachePath(name))
	}
	for i, path := range locks {
		// The others are shared, or held only for a moment.
		if unlock, err := files.Lock(ctx, path, 0); err == nil {
			unlock()
		} else if !errors.Is(err, files.ErrBusy) {
			checks = append(checks, Failed("lock", err))
		} else if i == 0 {
			checks = append(checks, Check{"lock", Warning, "another git-ctx process holds " + path, "if that lasts, stop the process"})
		}
	}
	folders := []string{l.Home.Dir, l.Home.StagingDir(), l.Home.PendingDir(), l.Home.LocalPath(""), l.Home.CachePath(""), l.Home.GitDir}
	for _, kind := range page.Types {
		folders = append(folders, filepath.Join(l.Home.Dir, kind.Dir()))
	}
	inStore, _ := fs.Glob(os.DirFS(l.Home.GitDir), "objects/*")
	for _, name := range append(inStore, "objects", "refs/heads", "refs/ctx", "refs/ctx/local") {
		folders = append(folders, filepath.Join(l.Home.GitDir, name))
	}
	for _, folder := range folders {
		probe, err := files.Stage(folder, []byte("\n"), 0o600, false)
		if err != nil {
			return append(checks, Check{"access", Problem, fmt.Sprintf("cannot write in %s: %v", folder, cmp.Or(errors.Unwrap(err), err)),
				cmp.Or(fault.FixOf(err), "move away the file that is in that folder's place")})
		}
		probe.Discard()
	}
	if _, err := l.Home.Files.Scan(); err != nil {
		checks = append(checks, Check{"access", Problem, err.Error(), cmp.Or(fault.FixOf(err), "put a real folder there")})
	}
	return checks
}
