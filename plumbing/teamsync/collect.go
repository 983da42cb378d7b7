package teamsync

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gitctx/plumbing/page"
	"gitctx/plumbing/project"
	"gitctx/plumbing/store"
)

// collect sorts the changed pages into those that go and those that are left out.
func (b *Batch) collect(ctx context.Context, p *project.Project, view *store.View) error {
	changes, err := findLocalChanges(p, view, view.Stranded && !b.request.WithHistory)
	if err != nil {
		return err
	}
	filter, err := newFilter(p, view, b.request)
	if err != nil {
		return err
	}
	b.Missing, b.Problems = changes.missing, changes.strays
	f, err := newFreezer(ctx, p, view, refsOf(changes.created))
	if err != nil {
		return err
	}
	renames := renamesOf(view)
	candidates := slices.Concat(changes.created, changes.edited, changes.removed)
	frozen, problems, err := f.freezeAll(slices.DeleteFunc(candidates, func(c store.Change) bool {
		return !filter.mayChoose(c.Ref) && renames[c.Ref] == page.Ref{}
	}))
	if err != nil {
		return err
	}
	b.Problems = append(b.Problems, problems...)

	chosen := map[page.Ref]bool{}
	for i := range frozen {
		chosen[frozen[i].Ref] = filter.chooses(&frozen[i])
	}
	for _, item := range frozen {
		other := renames[item.Ref]
		otherChosen, otherReady := chosen[other]
		if otherReady {
			item.Renamed = other
		}
		switch {
		case !chosen[item.Ref] && !otherChosen:
		case view.Proposed[item.Ref].Branch != "" || view.Proposed[other].Branch != "":
			b.InReview = append(b.InReview, item.Ref)
		case view.Entries[item.Ref].Conflict:
			b.Conflicts = append(b.Conflicts, item.Ref)
			b.Blocked = b.Blocked || slices.Contains(b.Pulled.newConflicts, item.Ref)
		case otherReady && view.Entries[other].Conflict:
		case item.Action == Delete && !otherReady && !filter.names(item.Ref) && (other != page.Ref{} || b.request.ByAgent):
			b.HeldDeletions = append(b.HeldDeletions, item.Ref)
		default:
			b.Items = append(b.Items, item)
		}
	}
	// A page in conflict is named even when it could not be frozen.
	for _, ref := range inConflict(view) {
		if _, wasFrozen := chosen[ref]; !wasFrozen && filter.mayChoose(ref) {
			b.Conflicts = append(b.Conflicts, ref)
		}
	}
	if b.Proposing && b.Restarts {
		// What was reviewed goes back; new work waits for a proposal of its own.
		b.Items, b.Proposing = nil, false
	}
	b.sortItems()
	return nil
}

// filter is a request's choice of pages.
type filter struct {
	PushRequest
	tags []string
}

func newFilter(p *project.Project, view *store.View, request PushRequest) (filter, error) {
	for _, slug := range request.Slugs {
		_, err := project.Choose(slug, string(request.Type), func(ref page.Ref) bool { return Known(p, view, ref) })
		// One slug under two types is no mistake here: both are meant.
		if _, invalid := page.ParseSlug(slug); err != nil && invalid != nil || errors.Is(err, project.ErrNoPage) {
			return filter{}, err
		}
	}
	return filter{PushRequest: request, tags: page.NormalizeTags([]string{request.Tag})}, nil
}

func (f filter) names(ref page.Ref) bool { return project.Names(f.Slugs, ref) }

// mayChoose is all that can be said without reading the page.
func (f filter) mayChoose(ref page.Ref) bool {
	return slices.Contains(f.Also, ref) || (len(f.Slugs) == 0 || f.names(ref)) && (f.Type == "" || f.Type == ref.Type)
}

func (f filter) chooses(item *Item) bool {
	if !f.mayChoose(item.Ref) || len(f.tags) == 0 || slices.Contains(f.Also, item.Ref) {
		return f.mayChoose(item.Ref)
	}
	version := cmp.Or(item.Page(), parsedOrNil(item.Ref, item.baseData))
	return version != nil && slices.ContainsFunc(f.tags, func(tag string) bool { return slices.Contains(version.Tags, tag) })
}
