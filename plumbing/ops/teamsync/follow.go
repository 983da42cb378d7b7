package teamsync

import (
	"context"
	"errors"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/lists"
)

// mode says why we follow the server, and so how much may change.
type mode int

const (
	comparingOnly mode = iota // no file changes
	addingOnly                // files are only created
	pushing                   // as pulling, but it is no pull unless pages come in
	pulling
	pullingAll // missing files are restored too
)

// errStaleTip means that the tip we fetched may be older than what another of
// our processes has applied since.
var errStaleTip = errors.New("the server kept changing while we read it")

// follow fetches the server's tip and applies it.
func follow(ctx context.Context, p *source.Source, server *remote.Remote, how mode) (*Pulled, error) {
	for range 10 {
		seen, err := observe(ctx, p, server)
		if err == nil {
			var pulled *Pulled
			if pulled, err = apply(ctx, p, server.Info, seen, how); err == nil {
				return pulled, nil
			}
		}
		if !errors.Is(err, errStaleTip) {
			return nil, err
		}
	}
	return nil, fault.New(fault.Failed, "run the command again", "%w", errStaleTip)
}

// sighting is the server's tip, and our head at the time.
type sighting struct {
	tip, head plumbing.Hash
	// closed has one record of each of our proposals whose branch is gone.
	closed []store.Proposed
}

func observe(ctx context.Context, p *source.Source, server *remote.Remote) (sighting, error) {
	view, err := p.Store.View()
	if err != nil {
		return sighting{}, err
	}
	defer view.Close()
	p.Caller.Report("Fetching", 0, 0)
	seen := sighting{head: view.Head()}
	if seen.tip, seen.closed, err = fetchWithProposals(ctx, server, view); err != nil {
		return seen, err
	}
	if ahead, err := view.Contains(seen.tip, seen.head); ahead || err != nil || seen.tip.IsZero() {
		return seen, err
	}
	// A slower fetch of ours can put an old tip back. Before we take it for a
	// rewrite, and remove pages, the server must say it again.
	tip, err := server.Tip(ctx)
	if err == nil && tip != seen.tip {
		err = errStaleTip
	}
	return seen, err
}

func apply(ctx context.Context, p *source.Source, server remote.Info, seen sighting, how mode) (*Pulled, error) {
	if how >= pushing {
		if err := p.MergeLateSaves(ctx); err != nil {
			return nil, err
		}
	}
	pulled := &Pulled{Server: server}
	var head plumbing.Hash
	update := p.Update
	if how == pushing && seen.tip == seen.head {
		update = p.UpdateFilesOnly // the rest is done while the push is on its way
	}
	applied, err := update(ctx, func(tx *store.Tx) error {
		forgetSettledPushes(p, tx.Head())
		strays, proceed, err := moveHead(ctx, p, tx, server.Source(), seen, how, pulled)
		if err == nil && proceed {
			err = (&reconciler{p: p, tx: tx, how: how, pulled: pulled}).all(ctx)
		}
		if err != nil {
			return err
		}
		if proceed && (how >= pulling || how == pushing && pulled.Count() > 0) {
			tx.RecordPull()
		}
		head = tx.Head()
		pulled.Problems = append(pulled.Problems, strayProblems(strays)...)
		pulled.Conflicts = tx.InConflict()
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !seen.tip.IsZero() || pulled.Vanished {
		pulled.Head = store.HashText(head)
	}
	pulled.Warning = applied.Warning
	pulled.noteFailures(applied.Failures)
	return pulled, pulled.noteUnreadable(ctx, p)
}

// moveHead brings the ledger's head to the tip, unless there is none to follow.
func moveHead(ctx context.Context, p *source.Source, tx *store.Tx, from string, seen sighting, how mode, pulled *Pulled) (strays []pagefiles.Stray, proceed bool, err error) {
	tip := seen.tip
	forward, err := tx.Contains(tip, tx.Head())
	if err != nil {
		return nil, false, err
	}
	if !forward && tx.Head() != seen.head {
		if overtaken, err := tx.Contains(tx.Head(), tip); !overtaken || tip.IsZero() {
			return nil, false, errors.Join(errStaleTip, err)
		}
		tip, forward = tx.Head(), true
	}
	switch {
	case !forward && tip.IsZero():
		tx.FindEmpty(from)
		pulled.Vanished = !tx.Stranded()
		return nil, false, nil
	case !forward && how == addingOnly:
		return nil, false, nil
	}
	if err := creditOwnPushes(p, tx, tip); err != nil {
		return nil, false, err
	}
	if err := settleProposals(ctx, p, tx, tip, seen.closed); err != nil {
		return nil, false, err
	}
	if !forward {
		if pulled.Rewritten, err = leaveHistory(ctx, p, tx, tip, tx.Remote() != from); err != nil {
			return nil, false, err
		}
	}
	if strays, err = tx.Follow(from, tip); err != nil {
		return nil, false, err
	}
	if !forward {
		for _, ref := range tx.Refs() {
			tx.Orphan(ref)
		}
	}
	if how == pullingAll {
		strays, err = tx.HeadPages().Strays()
	}
	return strays, true, err
}

func strayProblems(strays []pagefiles.Stray) []Problem {
	return lists.Map(strays, func(stray pagefiles.Stray) Problem { return notWritten(stray.Path, stray.Cause) })
}

func notWritten(path, cause string) Problem {
	return Problem{Path: path, Cause: "on the server, but not written here: " + cause}
}

// noteFailures takes back what the disk did not accept.
func (p *Pulled) noteFailures(failures []store.Failure) {
	failed := make(map[page.Ref]bool, len(failures))
	for _, failure := range failures {
		failed[failure.Ref] = true
		p.Problems = append(p.Problems, notWritten(failure.Ref.Path(), failure.Err.Error()))
		if !errors.Is(failure.Err, pagefiles.ErrTooLarge) && !errors.Is(failure.Err, pagefiles.ErrChanged) {
			p.failure = failure.Err
		}
	}
	for _, list := range []*[]page.Ref{&p.Added, &p.Updated, &p.Merged, &p.Deleted} {
		*list = slices.DeleteFunc(*list, func(ref page.Ref) bool { return failed[ref] })
	}
}

// noteUnreadable names the pages that came in but do not parse.
func (p *Pulled) noteUnreadable(ctx context.Context, from *source.Source) error {
	if len(p.Added)+len(p.Updated) == 0 || p.Warning != "" {
		return nil
	}
	problems, err := from.Catalog.Problems(ctx)
	if len(problems) == 0 {
		return err
	}
	arrived := lists.Set(lists.Map(slices.Concat(p.Added, p.Updated), page.Ref.Path))
	for _, problem := range problems {
		if arrived[problem.Path] {
			p.Problems = append(p.Problems, problem)
		}
	}
	return nil
}
