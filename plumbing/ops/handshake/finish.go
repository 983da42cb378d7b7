package handshake

import (
	"context"
	"slices"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/fault"
)

const sourceFix = `give the reasoning as source_body, or write it with ctx_write_page (type "source"), and give its slug as source_slug`

// finish answers a pause: it links the source page, and sends it with the batch.
func finish(ctx context.Context, l *library.Library, r Request) (*Outcome, error) {
	p := l.Home
	if r.Source == "" {
		return nil, fault.New(fault.Usage, sourceFix, "ctx_push: distill_done needs source_slug")
	}
	source, err := p.NewRef(string(page.Source), string(r.Source))
	if err != nil {
		return nil, err
	}
	r.Source = source.Slug
	if err := r.provideSource(ctx, l, source); err != nil {
		return nil, err
	}
	r.Also = []page.Ref{source}
	batch, err := teamsync.Prepare(ctx, p, r.PushRequest)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(batch.Problems, func(problem teamsync.Problem) bool { return problem.Path == source.Path() }); i >= 0 {
		return nil, fault.New(fault.Failed, sourceFix, "ctx_push: %w", &batch.Problems[i])
	}
	shown := findShown(p, r, batch)
	if shown != nil {
		r.Own.Inherit(ownPath(p, shown.Session), shown.concerns)
		entities, err := shown.entitiesSince(p, r.Own)
		if err == nil {
			err = batch.Freeze(ctx, p, entities)
		}
		if err != nil {
			return nil, err
		}
	}
	outcome := &Outcome{Batch: batch}
	if r.DryRun || len(batch.Conflicts) > 0 {
		return outcome, nil
	}
	if err := r.link(ctx, p, batch, source); err != nil {
		return nil, err
	}
	if err := batch.Freeze(ctx, p, nil); err != nil {
		return nil, err
	}
	return outcome, outcome.send(ctx, p, r, shown)
}

// provideSource writes the source page before anything else can fail, or makes sure that it is there.
func (r Request) provideSource(ctx context.Context, l *library.Library, source page.Ref) (err error) {
	p := l.Home
	switch {
	case r.SourceBody == "" && !p.HasFile(source):
		return fault.New(fault.Failed, sourceFix, "ctx_push: source_slug %q names no source page", r.Source)
	case r.SourceBody != "" && !r.DryRun:
		if _, err = edit.Write(ctx, l, r.Seen, edit.WriteRequest{Slug: string(r.Source), Type: string(page.Source), Body: r.SourceBody}); err == nil {
			r.Own.Add(p, source)
		}
	}
	return err
}

// link names the source in the pages that it explains. One that this call wrote gets their tags.
func (r Request) link(ctx context.Context, p *source.Source, batch *teamsync.Batch, source page.Ref) error {
	// Teammates could not follow a link to a page that stays here.
	if slices.ContainsFunc(batch.Local, func(local teamsync.LocalPage) bool { return local.Ref == source }) {
		return nil
	}
	update := func(ref page.Ref, change func(*page.Page)) error {
		_, err := edit.Update(ctx, p, ref, func(draft *page.Page) error {
			change(draft)
			return nil
		})
		if err == nil {
			r.Own.Add(p, ref)
		}
		return err
	}
	var tags []string
	for _, item := range batch.Items {
		if !needsReasoning(item) {
			continue
		}
		sent := item.Page()
		if tags = append(tags, sent.Tags...); slices.Contains(sent.Sources, string(r.Source)) {
			continue
		}
		if err := update(item.Ref, func(draft *page.Page) { draft.Sources = append(draft.Sources, string(r.Source)) }); err != nil {
			return err
		}
	}
	if r.SourceBody == "" || len(tags) == 0 {
		return nil
	}
	return update(source, func(draft *page.Page) { draft.Tags = append(draft.Tags, tags...) })
}
