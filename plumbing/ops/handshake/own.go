package handshake

import (
	"context"
	"slices"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
)

// MoveOwn is [edit.Move] for a connection. A page whose links it updates becomes the
// connection's too, unless it holds someone else's unpushed work.
func MoveOwn(ctx context.Context, p *source.Source, own *teamsync.Own, from, to page.Ref) (*edit.Moved, error) {
	others, err := own.Others(p)
	if err != nil {
		return nil, err
	}
	moved, err := edit.Move(ctx, p, from, to)
	if err == nil {
		relinked := slices.DeleteFunc(slices.Clone(moved.Relinked), func(ref page.Ref) bool { return others[ref] })
		own.Add(p, append(relinked, to)...)
	}
	return moved, err
}
