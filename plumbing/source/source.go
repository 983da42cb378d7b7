// Package source is one collection of pages, with its store and its remote. It
// need not be inside a repository. Page files change only in [Source.Update].
package source

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"
	"golang.org/x/sync/errgroup"

	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/source/history"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/git"
	"gitctx/plumbing/sys/lists"
)

// Spec says where a collection is.
type Spec struct {
	// Name is empty for the repository's own pages.
	Name, Dir, GitDir string
	ReadOnly          bool
}

// Access is what a collection needs from around it.
type Access struct {
	Caller
	Git *git.Folder
	// Rules is nil for pages that belong to no team's repository.
	Rules Rules
}

// Rules is what a team has settled about sending.
type Rules interface {
	RequiresReview(ctx context.Context, remote string) (bool, error)
	AllowsReceipts() bool
}

// Caller describes the process that uses the pages.
type Caller struct {
	// Attendance says whether git may ask for a password.
	Attendance git.Attendance
	// OneShot promises that the process runs a single command, so that it
	// need not scan the page files twice.
	OneShot bool
	// Background means that nobody asked for this process. It leaves a deleted
	// folder of pages alone, since `git clean` may still be at work on it.
	Background bool
	// Progress, if set, hears of long work, from any goroutine. Total is 0 when unknown.
	Progress func(stage string, done, total int)
}

// Report passes progress on, if anyone listens.
func (c Caller) Report(stage string, done, total int) {
	if c.Progress != nil {
		c.Progress(stage, done, total)
	}
}

// Source is safe for concurrent use. Its parts open lazily.
type Source struct {
	*layout.Layout
	Name    string
	Caller  Caller
	Rules   Rules
	Files   *pagefiles.Tree
	Store   *store.Store
	Catalog *catalog.Catalog
	History *history.Index
}

// Open does no I/O.
func Open(spec Spec, access Access) *Source {
	at := &layout.Layout{Dir: spec.Dir, GitDir: spec.GitDir, Git: access.Git, ReadOnly: spec.ReadOnly}
	tree := pagefiles.New(at)
	if access.OneShot {
		tree.ScanOnce()
	}
	return &Source{
		Layout: at, Name: spec.Name, Caller: access.Caller, Rules: access.Rules,
		Files: tree, Store: store.New(at, tree), Catalog: catalog.New(at, tree), History: history.New(at.CachePath("history.db"), at.StoreGit),
	}
}

// Server is the remote as configured at this moment.
func (p *Source) Server(ctx context.Context) (*remote.Remote, error) {
	config, err := p.CurrentConfig()
	if err != nil {
		return nil, err
	}
	if !p.Caller.OneShot {
		p.Git.ForgetSettings()
	}
	return remote.Open(ctx, p.Layout, p.Store, config, p.Caller.Attendance)
}

// Fetch only learns the server's tip, as [remote.Remote.Fetch] does.
func (p *Source) Fetch(ctx context.Context, mirrors ...string) (plumbing.Hash, error) {
	server, err := p.Server(ctx)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return server.Fetch(ctx, mirrors...)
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
	return errors.Join(lists.Map(a.Failures, func(f store.Failure) error { return f.Err })...)
}

// Update runs one transaction under the store's lock, and brings the generated
// files up to date. The change must not prompt or use the network.
func (p *Source) Update(ctx context.Context, change func(*store.Tx) error) (Applied, error) {
	return p.update(ctx, change, p.mirror)
}

// UpdateFilesOnly is [Source.Update] for a step that another one follows: it
// leaves the generated files to that.
func (p *Source) UpdateFilesOnly(ctx context.Context, change func(*store.Tx) error) (Applied, error) {
	return p.update(ctx, change, func(context.Context) error { return nil })
}

// Regenerate only brings the generated files up to date.
func (p *Source) Regenerate(ctx context.Context) error {
	_, err := p.Update(ctx, func(*store.Tx) error { return nil })
	return err
}

func (p *Source) update(ctx context.Context, change func(*store.Tx) error, regenerate func(context.Context) error) (Applied, error) {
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
		applied.Warning = fmt.Sprintf("no copy was kept in %s: %v", p.GitDir, err)
	}
	if err := generated.Wait(); err != nil {
		applied.Warning = fmt.Sprintf("index regen failed: %v", err)
	}
	return applied, nil
}

// Progress reports one stage to the caller.
func (p *Source) Progress(stage string) func(done, total int) {
	return func(done, total int) { p.Caller.Report(stage, done, total) }
}
