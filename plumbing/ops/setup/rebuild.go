package setup

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/background"
	"gitctx/plumbing/sys/fault"
)

// Rebuilt is a store that was made again from the server.
type Rebuilt struct {
	// SetAside is where the damaged repository is now; empty if there was none.
	SetAside  string     `json:"set_aside,omitempty"`
	Conflicts []page.Ref `json:"conflicts"`
}

// Rebuild replaces the store's repository, and changes no page file.
func Rebuild(ctx context.Context, ws *layout.Workspace, caller layout.Caller) (*Rebuilt, error) {
	config, ok := Configured(ctx, ws)
	if !ok {
		return nil, fault.New(fault.Failed, "run `git ctx init`", "%w", layout.ErrNotInitialized)
	}
	if _, _, err := remote.Probe(ctx, ws, config, caller.Attendance); err != nil {
		return nil, err
	}
	background.Wait(ctx, ws)
	state, rebuilt := readEarlierState(ws, true), &Rebuilt{}
	if exists(ws.GitDir()) {
		var err error
		if rebuilt.SetAside, err = setAside(ws); err != nil {
			return nil, err
		}
	}
	if err := store.Create(ctx, ws); err != nil {
		return nil, err
	}
	p := source.New(ws, caller)
	if rebuilt.SetAside != "" {
		p.Store.SalvageUndo(ctx, rebuilt.SetAside)
	}
	if err := state.recoverBases(ctx, p); err != nil {
		return nil, err
	}
	server, err := p.Server(ctx)
	if err == nil {
		err = teamsync.RecoverProposals(ctx, p)
	}
	if err != nil {
		return nil, err
	}
	compared, err := teamsync.Adopt(ctx, p, server)
	if err != nil {
		return nil, err
	}
	rebuilt.Conflicts = compared.Conflicts
	return rebuilt, nil
}

// setAside keeps in place the buffers, and all else that is no part of the repository.
func setAside(ws *layout.Workspace) (aside string, err error) {
	if err := errors.Join(os.RemoveAll(ws.CachePath("")), os.RemoveAll(ws.LocalPath("journal"))); err != nil {
		return "", err
	}
	local := ws.LocalPath("")
	hadLocal := exists(local)
	if aside, err = ws.SetStoreAside("damaged"); err != nil || !hadLocal {
		return aside, err
	}
	return aside, cmp.Or(os.Mkdir(ws.GitDir(), 0o755), os.Rename(filepath.Join(aside, filepath.Base(local)), local))
}
