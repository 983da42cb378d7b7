package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/lists"
)

const orForce = "; to delete the pages regardless, add --force"

// CheckPurge refuses unless the server has everything that the page folders hold.
func CheckPurge(ctx context.Context, l *library.Library) error {
	if !files.Exists(l.Home.Dir) {
		return nil
	}
	if _, ok := Configured(ctx, l); !ok || !l.Home.HasStore() {
		return fault.New(fault.Failed, "run `git ctx doctor`"+orForce, "cannot tell whether the pages in %s are on a server", l.Home.Dir)
	}
	p := l.Home
	if err := p.Revive(ctx); err != nil {
		return err
	}
	server, err := p.Server(ctx)
	if err != nil {
		return err
	}
	paths, err := unsharedPaths(ctx, p)
	switch {
	case err != nil:
		return err
	case len(paths) > 0 && server.Embedded:
		return fault.New(fault.Failed, "share them with `git ctx remote set URL` and `git ctx push`"+orForce,
			"%d page(s) are only on this machine:%s", len(paths), listed(paths))
	case len(paths) > 0:
		return fault.New(fault.Failed, "run `git ctx push`, wait for their review, or move private and draft pages elsewhere"+orForce, "%d page(s) are unpushed:%s", len(paths), listed(paths))
	case server.Embedded:
		return nil
	}
	return checkServerHasHead(ctx, p, server)
}

func unsharedPaths(ctx context.Context, p *source.Source) ([]string, error) {
	refs, err := teamsync.Unshared(ctx, p)
	if err != nil {
		return nil, err
	}
	others, err := p.Files.Others()
	if err != nil {
		return nil, err
	}
	paths := lists.Map(refs, page.Ref.Path)
	drafts, _ := fs.Glob(os.DirFS(p.DraftsDir()), "*/*")
	for _, draft := range drafts {
		paths = append(paths, filepath.Join(p.DraftsDir(), draft))
	}
	return append(paths, others...), nil
}

func listed(paths []string) string {
	const most = 10
	text := "\n  " + strings.Join(paths[:min(len(paths), most)], "\n  ")
	if len(paths) > most {
		text += fmt.Sprintf("\n  and %d more", len(paths)-most)
	}
	return text
}

// checkServerHasHead keeps us from deleting the last copy of a ref that was lost.
func checkServerHasHead(ctx context.Context, p *source.Source, server *remote.Remote) error {
	tip, err := server.Fetch(ctx)
	if err != nil {
		return fault.New(fault.Failed, "try again when the server answers"+orForce, "cannot tell whether the server still has the pages: %w", err)
	}
	view, err := p.Store.View()
	if err != nil {
		return err
	}
	defer view.Close()
	if has, err := view.Contains(tip, view.Head()); has || err != nil {
		return err
	}
	return fault.New(fault.Failed, "see what happened with `git ctx pull`"+orForce, "%s no longer has the history that these pages came from", server.URL)
}

// Detached is what [Detach] did.
type Detached struct {
	// RevertedTeamFile means that our uncommitted change to .contexo.toml is gone.
	RevertedTeamFile bool
	// Purged and Kept say what became of .contexo, if there was one.
	Purged, Kept bool
}

// Detach undoes [Init]. With purge it deletes the pages without asking: call
// [CheckPurge] first.
func Detach(ctx context.Context, l *library.Library, purge bool) (Detached, error) {
	done := Detached{Purged: purge && files.Exists(l.Home.Dir), Kept: !purge && files.Exists(l.Home.Dir)}
	var err error
	if done.RevertedTeamFile, err = revertTeamFile(ctx, l); err != nil || done.Kept {
		return done, err
	}
	if purge {
		// With no HEAD it is no project, so no further job can start.
		_ = os.Remove(filepath.Join(l.Home.GitDir, "HEAD"))
		l.Home.Jobs().Wait(ctx)
		// The store, its lock, any that was set aside, and the embedded remote.
		ours, _ := fs.Glob(os.DirFS(l.Host.Common), filepath.Base(l.Home.GitDir)+"*")
		err := os.RemoveAll(l.Home.Dir)
		for _, name := range ours {
			err = errors.Join(err, os.RemoveAll(filepath.Join(l.Host.Common, name)))
		}
		if err != nil {
			return done, err
		}
	}
	return done, unexclude(l)
}
