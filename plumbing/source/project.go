// Package source puts the parts of one .contexo together. Operations take a
// [Project]; those that change pages go through [Project.Update].
package source

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/source/history"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
)

// Project is safe for concurrent use. Its parts open lazily.
type Project struct {
	*layout.Workspace
	Caller  layout.Caller
	Files   *pagefiles.Tree
	Store   *store.Store
	Catalog *catalog.Catalog
	History *history.Index
}

// Open finds the project that dir belongs to.
func Open(dir string, caller layout.Caller) (*Project, error) {
	ws, err := layout.Find(dir)
	if err != nil {
		return nil, err
	}
	p := New(ws, caller)
	if ws.Wiped() {
		err = p.Revive(context.Background())
	}
	return p, err
}

// New does no I/O.
func New(ws *layout.Workspace, caller layout.Caller) *Project {
	files := pagefiles.New(ws)
	if caller.OneShot {
		files.ScanOnce()
	}
	return &Project{
		Workspace: ws,
		Caller:    caller,
		Files:     files,
		Store:     store.New(ws, files),
		Catalog:   catalog.New(ws, files),
		History:   history.New(ws.CachePath("history.db"), ws.StoreGit),
	}
}

// Server is the remote as configured at this moment.
func (p *Project) Server(ctx context.Context) (*remote.Remote, error) {
	config, err := p.CurrentConfig()
	if err != nil {
		return nil, err
	}
	if !p.Caller.OneShot {
		p.ForgetSettings()
	}
	return remote.Open(ctx, p.Workspace, p.Store, config, p.Caller.Attendance)
}

// Applied is what went wrong in an update that otherwise took place.
type Applied struct {
	// Failures are the files that could not be changed.
	Failures []store.Failure
	// Warning says which generated file is out of date, and why.
	Warning string
}

// Err joins the failures.
func (a Applied) Err() error {
	errs := make([]error, len(a.Failures))
	for i, failure := range a.Failures {
		errs[i] = failure.Err
	}
	return errors.Join(errs...)
}

// Update runs one transaction under the store's lock, and brings the generated
// files up to date. The change must not prompt or use the network.
func (p *Project) Update(ctx context.Context, change func(*store.Tx) error) (Applied, error) {
	return p.update(ctx, change, p.mirror)
}

// UpdateFilesOnly is [Project.Update] for a step that another one follows: it
// leaves the generated files to that.
func (p *Project) UpdateFilesOnly(ctx context.Context, change func(*store.Tx) error) (Applied, error) {
	return p.update(ctx, change, func(context.Context) error { return nil })
}

func (p *Project) update(ctx context.Context, change func(*store.Tx) error, regenerate func(context.Context) error) (Applied, error) {
	unlock, err := p.Store.Lock(ctx)
	if err != nil {
		return Applied{}, err
	}
	defer unlock()
	var applied Applied
	applied.Failures, err = p.Store.Update(ctx, change, p.Progress("Writing pages"))
	if err != nil {
		return applied, err
	}
	var generated errgroup.Group
	generated.Go(func() error { return regenerate(ctx) })
	if err := p.Store.Shelter(context.WithoutCancel(ctx)); err != nil {
		applied.Warning = fmt.Sprintf("no copy was kept in %s: %v", p.GitDir(), err)
	}
	if err := generated.Wait(); err != nil {
		applied.Warning = fmt.Sprintf("index regen failed: %v", err)
	}
	return applied, nil
}

// Progress reports one stage to the caller.
func (p *Project) Progress(stage string) func(done, total int) {
	return func(done, total int) { p.Caller.Report(stage, done, total) }
}
