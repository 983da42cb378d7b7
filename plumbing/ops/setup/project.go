package setup

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/git"
)

func damageOf(ctx context.Context, ws *layout.Workspace, caller layout.Caller) (damaged bool, err error) {
	p := source.New(ws, caller)
	if err = p.Store.Verify(ctx); err == nil {
		return false, p.Revive(ctx)
	}
	return err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrNewerFormat), err
}

func checkStore(ctx context.Context, ws *layout.Workspace, caller layout.Caller) Check {
	damaged, err := damageOf(ctx, ws, caller)
	if err == nil {
		return passed("store", ws.Dir)
	}
	check := Failed("store", err)
	if damaged {
		check.Detail = "damaged: " + check.Detail
		check.Fix = "run `git ctx doctor --repair`, which rebuilds it from the server and changes no page"
	}
	return check
}

// Repair rebuilds the store around dir if it is damaged, and otherwise returns nil.
func Repair(ctx context.Context, dir string, caller layout.Caller) (*Rebuilt, error) {
	ws, err := layout.Locate(dir)
	if err != nil {
		return nil, err
	}
	if damaged, err := damageOf(ctx, ws, caller); !damaged {
		return nil, err
	}
	return Rebuild(ctx, ws, caller)
}

func checkRemote(ctx context.Context, ws *layout.Workspace, config layout.Config, caller layout.Caller) Check {
	server, tip, err := remote.Probe(ctx, ws, config, caller.Attendance)
	if err != nil {
		return Failed("remote", err)
	}
	if view, err := source.New(ws, caller).Store.View(); err == nil {
		view.Close()
		if teamsync.HasVanished(view, server, tip) {
			return Check{"remote", Problem, server.URL + " no longer has " + server.Ref, "run `git ctx push --recreate`, unless it was deleted on purpose"}
		}
	}
	if server.Embedded {
		return Check{"remote", Warning, "the embedded remote, which nobody else can see", "to share pages, run `git ctx remote set NAME|URL`"}
	}
	if err := server.CheckPush(); err != nil {
		return Failed("remote", err)
	}
	if _, err := teamsync.MustPropose(ctx, ws, server, false); err != nil {
		return Failed("remote", err)
	}
	return passed("remote", server.URL+" ("+server.Ref+")")
}

// checkHost reports only what is wrong.
func checkHost(ctx context.Context, ws *layout.Workspace) []Check {
	var checks []Check
	// Asked from a linked work tree, git would not know the folder.
	_, err := git.In(filepath.Dir(ws.Dir)).Run(ctx, "check-ignore", "--quiet", "--no-index", layout.DirName+"/config.toml")
	if git.ExitCode(err) == 1 {
		checks = append(checks, Check{"ignore", Problem, "git does not ignore " + layout.DirName + ", so it could be committed with the code", "run `git ctx init`"})
	}
	credentials := filepath.Join(ws.Dir, "credentials.json")
	if _, err := os.Lstat(credentials); err == nil {
		checks = append(checks, Check{"Contexo", Warning, "its credentials are still here; git-ctx neither reads nor sends them", "delete " + credentials})
	}
	return checks
}
