// Package handshake is the handshake that asks an agent, once, for the reasoning
// behind the pages that it pushes.
//
// [Push] pauses and hands back the session's turns. The agent writes a source
// page from them and calls again; Push then links that page, sends everything,
// and archives the turns.
package handshake

import (
	"cmp"
	"context"
	"os"
	"slices"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/fault"
)

// Request is a push by an agent, so its Own must be set.
type Request struct {
	teamsync.PushRequest
	Session
	// Skip pushes without a pause.
	Skip bool
	// Done answers a pause, with the page Source.
	Done   bool
	Source page.Slug
	// SourceBody, if set, is written as that page, guarded by what the connection has Seen.
	SourceBody string
	Seen       *edit.Session
}

// Outcome is a push that was previewed, paused, refused for its conflicts, or sent.
type Outcome struct {
	Batch *teamsync.Batch
	// Pause is set when the push paused or, in a dry run, would.
	Pause *Pause
	// Pushed is nil when nothing was tried.
	Pushed *teamsync.Pushed
}

// Push sends the changed pages, unless it must first ask for their reasoning.
func Push(ctx context.Context, l *library.Library, r Request) (*Outcome, error) {
	p := l.Home
	if r.Done {
		return finish(ctx, l, r)
	}
	if r.Source != "" {
		return nil, fault.New(fault.Usage, "add distill_done: true", "ctx_push: source_slug needs distill_done")
	}
	batch, err := teamsync.Prepare(ctx, p, r.PushRequest)
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Batch: batch}
	asks := !r.Skip && os.Getenv("CONTEXO_DISTILL_DISABLE") != "1" && !batch.Blocked
	if asks && slices.ContainsFunc(batch.Items, needsReasoning) && !slices.ContainsFunc(batch.Items, givesReasoning) {
		if outcome.Pause, err = pause(ctx, l, r, batch); err != nil {
			return nil, err
		}
	}
	if outcome.Pause != nil || r.DryRun {
		return outcome, nil
	}
	return outcome, outcome.send(ctx, p, r, nil)
}

func needsReasoning(item teamsync.Item) bool {
	return item.Action != teamsync.Delete && (item.Type == page.Concept || item.Type == page.Analysis)
}

func givesReasoning(item teamsync.Item) bool {
	return item.Action != teamsync.Delete && item.Type == page.Source
}

// send pushes the batch, and only then retires the turns that a pause showed, if any.
func (o *Outcome) send(ctx context.Context, p *source.Source, r Request, shown *shownTurns) (err error) {
	if o.Pushed, err = teamsync.Send(ctx, p, o.Batch); err != nil || o.Batch.Blocked {
		return err
	}
	r.Own.Release()
	// With nothing to push, an earlier try may have landed before it could archive.
	if o.Pushed.Count == 0 && shown == nil {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	buffers := session.Buffers(p.PendingDir())
	pusher := r.Named
	if shown != nil {
		pusher = cmp.Or(pusher, shown.Session)
		if err = buffers.Archive(ctx, shown.Session, shown.Through); err == nil {
			err = shown.forget(p)
		}
	}
	if !session.Disabled() {
		err = cmp.Or(err, buffers.NotePush(ctx, pusher))
	}
	if err != nil {
		o.Pushed.Warning = cmp.Or(o.Pushed.Warning, "the pages were sent, but the session's turns were not archived: "+err.Error())
	}
	return nil
}
