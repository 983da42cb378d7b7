package setup

import (
	"context"
	"os"
	"time"

	"gitctx/plumbing/background"
	"gitctx/plumbing/fault"
	"gitctx/plumbing/page"
	"gitctx/plumbing/project"
	"gitctx/plumbing/remote"
	"gitctx/plumbing/store"
	"gitctx/plumbing/teamsync"
	"gitctx/plumbing/workspace"
)

// Rebuilt is a store that was made again from the server.
type Rebuilt struct {
	// SetAside is where the damaged repository is now; empty if there was none.
	SetAside  string     `json:"set_aside,omitempty"`
	Conflicts []page.Ref `json:"conflicts"`
}

// Rebuild replaces the store's repository, and changes no page file.
func Rebuild(ctx context.Context, ws *workspace.Workspace, caller workspace.Caller) (*Rebuilt, error) {
	config, ok := Configured(ctx, ws)
	if !ok {
		return nil, fault.New(fault.Failed, "run `git ctx init`", "%w", workspace.ErrNotInitialized)
	}
	if _, _, err := remote.Probe(ctx, ws, config, caller.Attendance); err != nil {
		return nil, err
	}
	background.Wait(ctx, ws)
	state, rebuilt := readEarlierState(ws, true), &Rebuilt{}
	if _, err := os.Lstat(ws.GitDir()); err == nil {
		rebuilt.SetAside = ws.GitDir() + "-damaged-" + time.Now().UTC().Format("20060102-150405.000")
		if err := os.Rename(ws.GitDir(), rebuilt.SetAside); err != nil {
			return nil, err
		}
	}
	if err := store.Create(ctx, ws); err != nil {
		return nil, err
	}
	p := project.New(ws, caller)
	if rebuilt.SetAside != "" {
		p.Store.SalvageUndo(ctx, rebuilt.SetAside)
	}
	if err := state.recoverBases(ctx, p); err != nil {
		return nil, err
	}
	server, err := p.Server(ctx)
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
