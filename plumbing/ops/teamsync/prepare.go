package teamsync

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/secrets"
)

// maxMessage bounds what a push adds, for good, to every clone's history.
const maxMessage = 64 << 10

// Prepare pulls, then freezes the changed pages as a batch that has passed the
// secret gate. Nothing is sent.
func Prepare(ctx context.Context, p *source.Source, request PushRequest) (*Batch, error) {
	if len(request.Message) > maxMessage {
		return nil, fault.New(fault.Usage, "shorten it, and put the rest in a page", "the message is over the limit of %d KiB; nothing was sent", maxMessage>>10)
	}
	if p.ReadOnly {
		return nil, store.ErrReadOnly
	}
	secrets.Warm()
	go scanAhead(p)
	server, err := p.Server(ctx)
	if err != nil {
		return nil, err
	}
	b := &Batch{Server: server.Info, Pulled: &Pulled{Server: server.Info}, request: request, server: server}
	if err := server.CheckPush(); err != nil {
		return nil, err
	}
	if request.DryRun {
		if b.Proposing, err = MustPropose(ctx, p, server.Info, request.Propose); err != nil {
			return nil, err
		}
		return b, b.rehearse(ctx, p)
	}
	// The team's rule is looked up while the server answers.
	var ruling errgroup.Group
	ruling.Go(func() (err error) {
		b.Proposing, err = MustPropose(ctx, p, server.Info, request.Propose)
		return err
	})
	b.Pulled, err = follow(ctx, p, server, pushing)
	if err = cmp.Or(ruling.Wait(), err); err != nil {
		return nil, err
	}
	if err := b.checkServer(ctx, p, b.Pulled.Head != ""); err != nil {
		return nil, err
	}
	return b, b.Freeze(ctx, p, nil)
}

// rehearse is the rest of [Prepare] for a dry run, which only fetches.
func (b *Batch) rehearse(ctx context.Context, p *source.Source) error {
	tip, err := b.server.Fetch(ctx)
	if err != nil {
		// A preview is still of use offline.
		b.Pulled.Warning = "the server may have changed: " + err.Error()
		return b.Freeze(ctx, p, nil)
	}
	view, err := p.Store.View()
	if err != nil {
		return err
	}
	defer view.Close()
	b.Pulled.Vanished = HasVanished(view, b.Server, tip)
	if err := b.checkServer(ctx, p, !tip.IsZero()); err != nil {
		return err
	}
	if err := b.Freeze(ctx, p, nil); err != nil {
		return err
	}
	all, err := drifted(view, tip)
	chosen := lists.Set(b.Refs())
	b.Drifted = slices.DeleteFunc(all, func(ref page.Ref) bool { return !chosen[ref] })
	return err
}

// Freeze takes the batch from the files as they are now, and adds the given
// pages if they changed. It does not use the network.
func (b *Batch) Freeze(ctx context.Context, p *source.Source, also []page.Ref) error {
	view, err := p.Store.View()
	if err != nil {
		return err
	}
	defer view.Close()
	b.request.Also = slices.Concat(b.request.Also, also)
	b.head, b.epoch = view.Head(), view.Epoch()
	b.Items, b.Conflicts, b.HeldDeletions, b.InReview, b.Local = nil, nil, nil, nil, nil
	if err := b.collect(ctx, p, view); err != nil {
		return err
	}
	return b.checkSecrets(ctx, p, view)
}

// checkServer deals with a server that lacks the history which we have.
func (b *Batch) checkServer(ctx context.Context, p *source.Source, hasRef bool) error {
	view, err := p.Store.View()
	if err != nil {
		return err
	}
	view.Close()
	config, err := p.CurrentConfig()
	if err != nil {
		return err
	}
	switch r := b.request; {
	case b.Pulled.Vanished && !r.Recreate:
		return fault.New(fault.Failed, "if that was an accident, such as a `git push --mirror`, a person can run `git ctx push --recreate`",
			"%s no longer has %s; nothing was deleted here, and nothing was sent", b.Server.URL, b.Server.Ref)
	case b.Pulled.Vanished:
		b.Restarts = true
	case !hasRef && config.Address != "" && config.Address != b.Server.Address:
		// Forking a repository often gives the name "origin" to the fork.
		return fault.New(fault.Failed, "a person can choose where pages go with `git ctx remote set NAME`",
			"%s now leads to %s, which has no pages, but %s was chosen; nothing was sent", remote.WithoutCredentials(config.Remote), b.Server.URL, config.Address)
	case r.WithHistory && hasRef:
		return fault.New(fault.Failed, "push without --with-history", "old commits go only to an empty remote, and %s already has %s", b.Server.URL, b.Server.Ref)
	case r.WithHistory && view.Stranded():
		b.Restarts = true
	case r.WithHistory && view.Epoch() > 0:
		return fault.New(fault.Failed, "fetch them again with `git ctx remote set` to the old remote, then set this one",
			"an earlier push without --with-history left the old commits behind; nothing was sent")
	case view.Stranded() && !r.DryRun:
		// Without the old commits, every page starts again as new.
		_, err = p.Update(ctx, func(tx *store.Tx) error {
			if !tx.Stranded() {
				return nil
			}
			return tx.Restart(b.Server.Source())
		})
	}
	return err
}
