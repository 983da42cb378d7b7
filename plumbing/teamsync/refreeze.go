package teamsync

import (
	"context"
	"slices"

	"gitctx/plumbing/page"
	"gitctx/plumbing/project"
)

// Refreeze takes in what was written since [Prepare], and adds the given pages
// if they changed. It does not use the network.
func (b *Batch) Refreeze(ctx context.Context, p *project.Project, also []page.Ref) error {
	view, err := p.Store.View()
	if err != nil {
		return err
	}
	defer view.Close()
	b.request.Also = slices.Concat(b.request.Also, also)
	b.head, b.Items, b.Conflicts, b.HeldDeletions, b.InReview = view.Head, nil, nil, nil, nil
	if err := b.collect(ctx, p, view); err != nil {
		return err
	}
	return b.checkSecrets(ctx, p, view)
}
