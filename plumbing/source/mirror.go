package source

import (
	"cmp"
	"context"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"golang.org/x/sync/errgroup"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/files"
)

// stamp records which ledger git's index and state.json mirror.
type stamp struct {
	Ledger, Head plumbing.Hash
	Epoch        int
	Exceptions   []page.Ref
	Checksum     uint32 // of state.json
}

func (p *Source) stampPath() string { return p.CachePath("mirrored.json") }

func (p *Source) hasIndex() bool {
	info, err := os.Stat(filepath.Join(p.GitDir, "index"))
	return err == nil && info.Size() > 0
}

// mirrored gives state.json and its stamp, or nothing unless both are as we left them.
func (p *Source) mirrored() (*stamp, []byte) {
	var s stamp
	state, err := os.ReadFile(p.StatePath())
	if err != nil || !files.ReadJSON(p.stampPath(), &s) || crc32.ChecksumIEEE(state) != s.Checksum {
		return nil, nil
	}
	return &s, state
}

// Repair finishes an interrupted transaction and rebuilds the generated files.
// When all is well it takes no lock.
func (p *Source) Repair(ctx context.Context) error {
	objects := p.Store.Objects()
	id, err := objects.Ref(store.LedgerRef)
	objects.Close()
	if last, _ := p.mirrored(); err != nil || last != nil && last.Ledger == id && p.hasIndex() && !p.Store.Interrupted() {
		return err
	}
	return p.Regenerate(ctx)
}

// mirror regenerates, side by side, whatever follows from the ledger and the files.
func (p *Source) mirror(ctx context.Context) error {
	var listings errgroup.Group
	listings.Go(func() error { return p.Catalog.WriteListings(ctx) })
	err := p.mirrorLedger(ctx)
	return cmp.Or(listings.Wait(), err)
}

func (p *Source) mirrorLedger(ctx context.Context) error {
	view, err := p.Store.View()
	if err != nil {
		return err
	}
	defer view.Close()
	last, state := p.mirrored()
	if last != nil && last.Ledger == view.ID && p.hasIndex() {
		return nil
	}
	var index errgroup.Group
	if last == nil || last.Head != view.Head() || !p.hasIndex() {
		index.Go(p.writeIndex)
	}
	state, err = p.renderState(ctx, view, last, state)
	if err = cmp.Or(index.Wait(), err); err == nil {
		err = files.Write(p.StatePath(), state, 0o644)
	}
	if err != nil {
		return err
	}
	return files.WriteJSON(p.stampPath(), stamp{view.ID, view.Head(), view.Epoch(), view.Refs(), crc32.ChecksumIEEE(state)}, 0o644)
}

func (p *Source) writeIndex() error {
	files, err := p.Files.Scan()
	if err != nil {
		return err
	}
	view, err := p.Store.View()
	if err != nil {
		return err
	}
	defer view.Close()
	return cmp.Or(view.WriteIndex(files), view.UnpackHead())
}
