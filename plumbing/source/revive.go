package source

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/files"
)

// Revive brings .contexo back if it was deleted, as by `git clean -ffdx`.
func (p *Source) Revive(ctx context.Context) error {
	if err := p.Settle(); err != nil || !p.Wiped() || !p.HasStore() {
		return err
	}
	var restored int
	applied, err := p.Update(ctx, func(tx *store.Tx) (err error) {
		if p.Wiped() {
			restored, err = tx.RestoreFiles()
		}
		return err
	})
	if err = cmp.Or(err, applied.Err()); err != nil || !p.Wiped() {
		return err
	}
	p.leaveNotice("%s had been deleted, and is back with its %d page(s). `git ctx detach --purge` removes it for good.", filepath.Base(p.Dir), restored)
	return p.RestoreConfig()
}

// Shelter stores any hand edit that this process has come across, so that it
// too outlives .contexo. It never waits: the next command sees the edit again.
func (p *Source) Shelter(ctx context.Context) {
	if p.Store.IsSheltered(p.Files.Seen()) {
		return
	}
	if unlock, err := p.Store.LockWithin(ctx, 0); err == nil {
		defer unlock()
		_ = p.Store.Shelter(ctx)
	}
}

// leaveNotice is for what is done in passing, maybe by a hook, and must be told to someone.
func (p *Source) leaveNotice(format string, args ...any) {
	_ = files.Append(p.LocalPath("notices"), fmt.Appendf(nil, format+"\n", args...), 8<<10)
}

// TakeNotices gives the lines that nobody has been told yet.
func (p *Source) TakeNotices() string {
	text, err := os.ReadFile(p.LocalPath("notices"))
	if err != nil || os.Remove(p.LocalPath("notices")) != nil {
		return ""
	}
	return string(text)
}
