package teamsync

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/lists"
)

// Pushed is the outcome of [Send]. The batch's own fields are brought up to
// date too: its Items are what landed, unless it has become Blocked.
type Pushed struct {
	// Count is the number of pages sent.
	Count int
	// Head is the server's tip afterwards; empty while it has none.
	Head string
	// Retries counts the races lost.
	Retries int
	Warning string
	// Branch is set for a proposal. Link is the host's page for reviewing it, if it named one.
	Branch, Link string
}

const (
	raceBudget = 3 * time.Minute
	// A ref that is busy but does not move is locked by something other than a push.
	mostIdleRetries = 6
)

// Send lands the batch whole or not at all, by one compare-and-swap of the
// server's ref. When it loses a race it merges what won, and tries again.
func Send(ctx context.Context, p *source.Source, b *Batch) (*Pushed, error) {
	if b.request.DryRun {
		return nil, errors.New("a dry run cannot be sent")
	}
	pushed := &Pushed{Head: b.Pulled.Head}
	markedSince := func(item *Item) bool { return isLocal(p, item.Ref) }
	if b.NeedsConfirmation() {
		// Reading the preview is when a person notices a page that should stay.
		b.leaveOutMarked(markedSince)
	}
	if err := b.cleanFiles(ctx, p); err != nil {
		return nil, err
	}
	// The files are final, so the listings need not wait for the server.
	var listings sync.WaitGroup
	defer listings.Wait()
	listings.Go(func() { _ = p.Regenerate(ctx) })
	if b.Proposing {
		if err := b.propose(ctx, p, pushed); err != nil {
			return nil, err
		}
		return pushed, nil
	}
	started, idle := time.Now(), 0
	for {
		attempt, before := time.Now(), b.head
		if err := b.catchUp(p); err != nil || b.Empty() {
			pushed.Head = b.Pulled.Head
			return pushed, err
		}
		commit, err := b.swap(ctx, p)
		if err == nil {
			return pushed, b.finish(ctx, p, commit, pushed)
		}
		if idle++; b.head != before {
			idle = 0
		}
		if !remote.Failed(err, remote.Raced) || b.Restarts || idle > mostIdleRetries || time.Since(started) > raceBudget {
			return nil, err
		}
		pushed.Retries++
		if err := backOff(ctx, time.Since(attempt), pushed.Retries); err != nil {
			return nil, err
		}
		pulled, err := follow(ctx, p, b.server, pushing)
		if err != nil {
			return nil, err
		}
		b.Pulled.add(pulled)
		b.leaveOutMarked(markedSince)
		if pulled.Vanished {
			return nil, b.checkServer(ctx, p, false)
		}
	}
}

// backOff waits a random time, scaled by how long an attempt takes, so that
// racing clients spread out on a fast server and a slow one alike.
func backOff(ctx context.Context, attempt time.Duration, retries int) error {
	window := min(max(attempt, 20*time.Millisecond)<<min(retries, 5), 8*time.Second)
	select {
	case <-ctx.Done():
		return fault.New(fault.Failed, "run the command again; nothing was sent", "others kept pushing first: %w", context.Cause(ctx))
	case <-time.After(rand.N(window)):
		return nil
	}
}

// cleanFiles writes the clean forms to disk, where the files are still as previewed.
func (b *Batch) cleanFiles(ctx context.Context, p *source.Source) error {
	unclean := slices.DeleteFunc(slices.Clone(b.Items), func(i Item) bool { return i.data == nil || pagefiles.BlobHash(i.data) == i.file })
	if len(unclean) == 0 || b.Blocked {
		return nil
	}
	applied, err := p.UpdateFilesOnly(ctx, func(tx *store.Tx) error {
		for _, item := range unclean {
			if err := tx.Tidy(item.Ref, item.file, item.fileUpdated, item.data); err != nil {
				return err
			}
		}
		return nil
	})
	applied.Failures = slices.DeleteFunc(applied.Failures, func(f store.Failure) bool { return errors.Is(f.Err, pagefiles.ErrChanged) })
	return cmp.Or(err, applied.Err())
}

// catchUp moves the frozen batch onto the ledger's head. It merges the frozen
// text, not the files, so that nothing is sent which was not previewed.
func (b *Batch) catchUp(p *source.Source) error {
	view, err := p.Store.View()
	if err != nil {
		return err
	}
	defer view.Close()
	if view.Epoch() != b.epoch {
		// The batch was chosen, and scanned, against text that may now be purged.
		return fault.New(fault.Failed, "run the command again", "the server's history was rewritten during the push; nothing was sent")
	}
	b.head = view.Head()
	var landed []page.Ref
	for i := range b.Items {
		item := &b.Items[i]
		theirs, err := view.HeadPages().Blob(item.Ref)
		if err != nil {
			return err
		}
		entry, lags := view.Exception(item.Ref)
		switch {
		case entry.Conflict:
			b.Conflicts, b.Blocked = append(b.Conflicts, item.Ref), true
			continue
		case theirs == item.base:
			continue
		case theirs.IsZero() && item.Action == Delete:
			landed = append(landed, item.Ref)
			continue
		}
		merged, err := source.MergeCleanly(view, item.Ref, item.base, item.data, theirs)
		if err != nil {
			return err
		}
		// What we send becomes the file's base, so the file must have merged too.
		if merged == nil || len(merged) > page.MaxSize || lags && entry.Base != theirs {
			return fault.New(fault.Conflict, "run the command again", "%s changed on the server during the push; nothing was sent", item.Path())
		}
		if item.baseData, err = view.Blob(theirs); err != nil {
			return err
		}
		item.local = source.ParsedOrNil(item.Ref, merged).IsLocal()
		if item.base, item.data = theirs, merged; page.Same(item.Ref, merged, item.baseData) {
			landed = append(landed, item.Ref)
		}
	}
	b.Items = slices.DeleteFunc(b.Items, func(i Item) bool { return slices.Contains(landed, i.Ref) })
	b.leaveOutMarked(func(item *Item) bool { return item.local })
	return nil
}

func (b *Batch) swap(ctx context.Context, p *source.Source) (plumbing.Hash, error) {
	commit, err := b.commit(ctx, p)
	if err == nil {
		err = markPush(p, b.head, commit)
	}
	if err != nil {
		return commit, err
	}
	expected := b.head
	if b.Restarts {
		expected = plumbing.ZeroHash
	}
	p.Caller.Report("Sending", 0, 0)
	return commit, b.server.Swap(ctx, b.Server.Ref, expected, commit)
}

// finish applies our own commit. The pages are on the server whatever happens
// here, and the next command would do the same.
func (b *Batch) finish(ctx context.Context, p *source.Source, commit plumbing.Hash, pushed *Pushed) error {
	pushed.Count, pushed.Head = len(b.Items), commit.String()
	pulled, err := apply(context.WithoutCancel(ctx), p, b.Server, sighting{tip: commit, head: b.head}, pushing)
	if err != nil {
		pushed.Warning = "the pages were sent, but recording that failed: " + err.Error()
		return nil
	}
	pushed.Warning = pulled.Warning
	if b.Restarts {
		view, err := p.Store.View()
		if err != nil {
			return err
		}
		defer view.Close()
		all, err := view.HeadPages().All()
		pushed.Count, b.Pulled.Vanished = len(all), false
		return err
	}
	packIfDue(p)
	return nil
}

// add folds a later pull of the same command into p.
func (p *Pulled) add(later *Pulled) {
	p.Added, p.Updated = page.Union(p.Added, later.Added), page.Union(p.Updated, later.Updated)
	p.Merged, p.Deleted = page.Union(p.Merged, later.Merged), page.Union(p.Deleted, later.Deleted)
	p.Problems = append(p.Problems, lists.Without(later.Problems, p.Problems)...)
	p.Head, p.Conflicts, p.Vanished, p.Rewritten = later.Head, later.Conflicts, later.Vanished, p.Rewritten || later.Rewritten
}
