package handshake

import (
	"context"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/lists"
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
		own.Add(p, append(lists.Without(moved.Relinked, others), to)...)
	}
	return moved, err
}
