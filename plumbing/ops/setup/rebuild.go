package setup

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/files"
)

// Rebuilt is a store that was made again from the server.
type Rebuilt struct {
	// SetAside is where the damaged repository is now; empty if there was none.
	SetAside  string     `json:"set_aside,omitempty"`
	Conflicts []page.Ref `json:"conflicts"`
}

// Rebuild replaces the store's repository, and changes no page file.
func Rebuild(ctx context.Context, l *library.Library) (*Rebuilt, error) {
	config, ok := Configured(ctx, l)
	if !ok {
		return nil, fault.New(fault.Failed, "run `git ctx init`", "%w", library.ErrNotInitialized)
	}
	if _, _, err := remote.Probe(ctx, l.Home.Layout, config, l.Home.Caller.Attendance); err != nil {
		return nil, err
	}
	l.Home.Jobs().Wait(ctx)
	state, rebuilt := readEarlierState(l, true), &Rebuilt{}
	if files.Exists(l.Home.GitDir) {
		var err error
		if rebuilt.SetAside, err = setAside(l); err != nil {
			return nil, err
		}
	}
	if err := store.Create(ctx, l.Home.Layout); err != nil {
		return nil, err
	}
	p := l.Home
	if rebuilt.SetAside != "" {
		p.Store.SalvageUndo(ctx, rebuilt.SetAside)
	}
	if err := state.recoverBases(ctx, p); err != nil {
		return nil, err
	}
	if err := teamsync.RecoverProposals(ctx, p); err != nil {
		return nil, err
	}
	compared, err := teamsync.Adopt(ctx, p)
	if err != nil {
		return nil, err
	}
	rebuilt.Conflicts = compared.Conflicts
	return rebuilt, nil
}

// setAside keeps in place the buffers, and all else that is no part of the repository.
func setAside(l *library.Library) (aside string, err error) {
	if err := errors.Join(os.RemoveAll(l.Home.CachePath("")), os.RemoveAll(l.Home.LocalPath("journal"))); err != nil {
		return "", err
	}
	local := l.Home.LocalPath("")
	hadLocal := files.Exists(local)
	if aside, err = l.Home.SetStoreAside("damaged"); err != nil || !hadLocal {
		return aside, err
	}
	return aside, cmp.Or(os.Mkdir(l.Home.GitDir, 0o755), os.Rename(filepath.Join(aside, filepath.Base(local)), local))
}
