// Package teamsync moves pages between the files and the server.
//
// There is one way in: follow.go moves the ledger's head to the server's tip,
// and reconcile.go decides each page from its base, its file and that tip.
// [Pull] is just that. A push does it before ([Prepare]) and after ([Send]) it
// swaps the server's ref, so its own commits arrive like anyone else's.
package teamsync

import (
	"context"

	"gitctx/plumbing/ops/activity"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/sys/background"
)

// Problem is a file that cannot be read, written or sent as a page.
type Problem = page.ParseError

// Pulled is what following the server did.
type Pulled struct {
	Server remote.Info `json:"server"`
	// Head is the server commit now applied; empty while it has none.
	Head    string     `json:"head"`
	Added   []page.Ref `json:"added"`
	Updated []page.Ref `json:"updated"`
	// Merged had local edits, which they keep.
	Merged  []page.Ref `json:"merged"`
	Deleted []page.Ref `json:"deleted"`
	// Conflicts is every page in conflict, old or new.
	Conflicts []page.Ref `json:"conflicts"`
	// Problems is what the server has but we did not write, or cannot read.
	Problems []Problem `json:"problems"`
	// Rewritten means that the server's history was replaced, and we followed.
	Rewritten bool `json:"rewritten,omitzero"`
	// Vanished means that the server no longer has the ref. Nothing was deleted.
	Vanished bool   `json:"vanished,omitzero"`
	Warning  string `json:"warning,omitempty"`

	newConflicts []page.Ref
	// failure is a file that the disk would not take.
	failure error
}

// Count is the number of pages that came in.
func (p *Pulled) Count() int { return len(p.Added) + len(p.Updated) + len(p.Merged) + len(p.Deleted) }

// Pull applies what is new on the server, and keeps local edits. A full pull
// also restores missing files. Conflicts are no error. If some files could not
// be written, both the result and an error are returned.
func Pull(ctx context.Context, p *source.Source, full bool) (*Pulled, error) {
	go scanAhead(p)
	server, err := p.Server(ctx)
	if err != nil {
		return nil, err
	}
	how := pulling
	if full {
		how = pullingAll
	}
	pulled, err := follow(ctx, p, server, how)
	if err != nil {
		return nil, err
	}
	packIfDue(p)
	activity.Record(ctx, p, server.Info, pulled.Head, pulled.Count())
	return pulled, pulled.failure
}

// AddNew writes the pages that are new on the server, and changes no other
// file, so it is safe while someone has a page open.
func AddNew(ctx context.Context, p *source.Source) error {
	server, err := p.Server(ctx)
	if err != nil || p.Store.Interrupted() {
		return err
	}
	_, err = follow(ctx, p, server, addingOnly)
	return err
}

// Adopt compares the files with a newly chosen server, and changes none.
func Adopt(ctx context.Context, p *source.Source) (*Pulled, error) {
	server, err := p.Server(ctx)
	if err != nil {
		return nil, err
	}
	return follow(ctx, p, server, comparingOnly)
}

// scanAhead overlaps the scan of the files with the network. Whoever needs the
// result scans again, which is then free, and meets any error.
func scanAhead(p *source.Source) { _, _ = p.Files.Scan() }

func packIfDue(p *source.Source) {
	if p.Store.NeedsPacking() {
		p.Jobs().Start(background.Pack)
	}
}
