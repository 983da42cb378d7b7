package source

import (
	"cmp"
	"context"
	"encoding/json"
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
	data, _ := os.ReadFile(p.stampPath())
	state, err := os.ReadFile(p.StatePath())
	if err != nil || json.Unmarshal(data, &s) != nil || crc32.ChecksumIEEE(state) != s.Checksum {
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
	if listingsErr := listings.Wait(); listingsErr != nil {
		return listingsErr
	}
	return err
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
	if indexErr := index.Wait(); indexErr != nil {
		return indexErr
	}
	if err != nil {
		return err
	}
	record, err := json.Marshal(stamp{
		Ledger: view.ID, Head: view.Head(), Epoch: view.Epoch(), Exceptions: view.Refs(), Checksum: crc32.ChecksumIEEE(state),
	})
	if err == nil {
		err = files.Write(p.StatePath(), state, 0o644)
	}
	if err == nil {
		err = files.Write(p.stampPath(), record, 0o644)
	}
	return err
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
