package teamsync

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
)

// collect sorts the changed pages into those that go and those that are left out.
func (b *Batch) collect(ctx context.Context, p *source.Source, view *store.View) error {
	changes, err := findLocalChanges(p, view, view.Stranded() && !b.request.WithHistory)
	if err != nil {
		return err
	}
	filter, err := newFilter(p, view, b.request)
	if err != nil {
		return err
	}
	b.request, b.Missing = filter.PushRequest, changes.missing
	if b.Problems, err = p.Files.Strays(); err != nil {
		return err
	}
	f, err := newFreezer(ctx, p, view, refsOf(changes.created))
	if err != nil {
		return err
	}
	if b.request.DryRun {
		if err := f.mergeLateSaves(changes); err != nil {
			return err
		}
	}
	renames := view.Renames()
	candidates := slices.Concat(changes.created, changes.edited, changes.removed)
	frozen, problems, err := f.freezeAll(ctx, slices.DeleteFunc(candidates, func(c store.Change) bool {
		return !filter.mayChoose(c.Ref) && renames[c.Ref] == page.Ref{}
	}))
	if err != nil {
		return err
	}
	b.Problems = append(b.Problems, problems...)

	chosen, local := map[page.Ref]bool{}, map[page.Ref]bool{}
	for i := range frozen {
		chosen[frozen[i].Ref], local[frozen[i].Ref] = filter.chooses(&frozen[i]), frozen[i].local
	}
	for _, item := range frozen {
		other := renames[item.Ref]
		otherChosen, otherReady := chosen[other]
		if otherReady {
			item.Renamed = other
		}
		switch {
		case !chosen[item.Ref] && !otherChosen:
		case item.local:
			b.Local = append(b.Local, LocalPage{item.Ref, view.IsShared(item.Ref)})
		case local[other]:
			// The team keeps the old name while the new one stays here.
		case view.Proposal(item.Ref).Branch != "" || view.Proposal(other).Branch != "":
			b.InReview = append(b.InReview, item.Ref)
		case view.Standing(item.Ref).Conflict || f.late[item.Ref] != nil && f.late[item.Ref].Conflict:
			b.Conflicts = append(b.Conflicts, item.Ref)
			b.Blocked = b.Blocked || slices.Contains(b.Pulled.newConflicts, item.Ref)
		case otherReady && view.Standing(other).Conflict:
		case item.Action == Delete && !otherReady && !filter.names(item.Ref) && (other != page.Ref{} || b.request.Own != nil):
			b.HeldDeletions = append(b.HeldDeletions, item.Ref)
		default:
			b.Items = append(b.Items, item)
		}
	}
	// A page in conflict is named even when it could not be frozen.
	for _, ref := range view.InConflict() {
		if _, wasFrozen := chosen[ref]; !wasFrozen && filter.mayChoose(ref) {
			b.Conflicts = append(b.Conflicts, ref)
		}
	}
	if b.request.Own != nil {
		b.nameUnchosen(p, view, changes, func(ref page.Ref) bool {
			was, frozen := chosen[ref]
			return was || chosen[renames[ref]] || !frozen && filter.mayChoose(ref)
		})
	}
	if b.Proposing && b.Restarts {
		// What was reviewed goes back; new work waits for a proposal of its own.
		b.Items, b.Proposing = nil, false
	}
	b.sortItems()
	return nil
}

// nameUnchosen lists the work that a person's push would have sent as well.
func (b *Batch) nameUnchosen(p *source.Source, view *store.View, changes *localChanges, chosen func(page.Ref) bool) {
	changes.dropProposed(view)
	changes.drop(func(c store.Change) bool { return chosen(c.Ref) })
	b.Local = append(b.Local, changes.takeLocal(p, view)...)
	b.Unchosen = changes.refs()
}

// filter is a request's choice of pages.
type filter struct {
	PushRequest
	tags []string
	view *store.View
}

func newFilter(p *source.Source, view *store.View, request PushRequest) (filter, error) {
	request.Slugs = slices.Clone(request.Slugs)
	for i, slug := range request.Slugs {
		// One slug under two types is no mistake here: both are meant.
		ref, err := p.FindKnown(slug, request.Type)
		if err != nil && !errors.Is(err, source.ErrAmbiguous) {
			return filter{}, err
		}
		if name := page.NameOf(slug); name.Type == "" && !name.Matches(ref) {
			stem, _ := name.Slug.WithoutExtension()
			request.Slugs[i] = string(stem)
		}
	}
	return filter{PushRequest: request, tags: page.NormalizeTags([]string{request.Tag}), view: view}, nil
}

// Selects reports whether the request picks pages whoever wrote them. A type only narrows.
func (r PushRequest) Selects() bool {
	return len(r.Slugs) > 0 || len(page.NormalizeTags([]string{r.Tag})) > 0
}

func (f filter) names(ref page.Ref) bool { return ref.In(f.Slugs) }

// mayChoose is all that can be said without parsing the page.
func (f filter) mayChoose(ref page.Ref) bool {
	switch {
	case slices.Contains(f.Also, ref):
		return true
	case f.Type != "" && f.Type != ref.Type:
		return false
	case len(f.Slugs) > 0:
		return f.names(ref)
	}
	return f.Own == nil || len(f.tags) > 0 || f.Own.holds(f.view, ref)
}

func (f filter) chooses(item *Item) bool {
	if may := f.mayChoose(item.Ref); !may || len(f.tags) == 0 || slices.Contains(f.Also, item.Ref) {
		return may
	}
	version := cmp.Or(item.Page(), source.ParsedOrNil(item.Ref, item.baseData))
	return version != nil && slices.ContainsFunc(f.tags, func(tag string) bool { return slices.Contains(version.Tags, tag) })
}
