package teamsync

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/fault"
	"gitctx/plumbing/page"
	"gitctx/plumbing/project"
	"gitctx/plumbing/store"
)

// Prepare pulls, then freezes the changed pages as a batch that has passed the
// secret gate. Nothing is sent.
func Prepare(ctx context.Context, p *project.Project, request PushRequest) (*Batch, error) {
	go warmUp(p)
	server, err := p.Server(ctx)
	if err != nil {
		return nil, err
	}
	b := &Batch{Server: server.Info, Pulled: &Pulled{Server: server.Info}, request: request, server: server}
	if b.Proposing, err = MustPropose(p.Workspace, server.Info, request.Propose); err != nil {
		return nil, err
	}
	var tip plumbing.Hash
	if request.DryRun {
		// A preview is still of use offline.
		tip, _ = server.Fetch(ctx)
	} else if b.Pulled, err = follow(ctx, p, server, pushing); err != nil {
		return nil, err
	}
	if err := b.checkServer(ctx, p); err != nil {
		return nil, err
	}
	view, err := p.Store.View()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	b.head = view.Head
	if err := b.collect(ctx, p, view); err != nil {
		return nil, err
	}
	if request.DryRun {
		all, err := drifted(view, tip)
		if err != nil {
			return nil, err
		}
		b.Drifted = slices.DeleteFunc(all, func(ref page.Ref) bool {
			return !slices.ContainsFunc(b.Items, func(i Item) bool { return i.Ref == ref })
		})
	}
	return b, b.checkSecrets(ctx, p, view)
}

// checkServer deals with a server that lacks the history which we have.
func (b *Batch) checkServer(ctx context.Context, p *project.Project) error {
	view, err := p.Store.View()
	if err != nil {
		return err
	}
	view.Close()
	switch r := b.request; {
	case r.DryRun:
		return nil
	case b.Pulled.Vanished && !r.Recreate:
		return fault.New(fault.Failed, "if that was an accident, such as a `git push --mirror`, a person can run `git ctx push --recreate`",
			"%s no longer has %s; nothing was deleted here, and nothing was sent", b.Server.URL, b.Server.Ref)
	case b.Pulled.Vanished, view.Stranded && r.WithHistory:
		b.restart = true
	case r.WithHistory && b.Pulled.Head != "":
		return fault.New(fault.Failed, "push without --with-history", "old commits go only to an empty remote, and %s already has %s", b.Server.URL, b.Server.Ref)
	case view.Stranded:
		// Without the old commits, every page starts again as new.
		_, err = p.Update(ctx, func(tx *store.Tx) error {
			if !tx.Stranded {
				return nil
			}
			tx.Source, tx.Stranded, tx.LastPull = b.Server.Source(), false, plumbing.ZeroHash
			tx.Epoch++
			return rebase(tx, plumbing.ZeroHash)
		})
	}
	return err
}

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
	if b.Proposing && b.restart {
		// What was reviewed goes back; new work waits for a proposal of its own.
		b.Items, b.Proposing = nil, false
	}
	b.sortItems()
	return nil
}

// renamesOf maps each half of a pending rename to the other.
func renamesOf(view *store.View) map[page.Ref]page.Ref {
	renames := map[page.Ref]page.Ref{}
	for ref, entry := range view.Entries {
		if entry.MovedTo == (page.Ref{}) {
			continue
		}
		// Once the server has the new name, what is left is a plain deletion.
		if target, err := view.Entry(entry.MovedTo); err != nil || target.Base.IsZero() {
			renames[ref], renames[entry.MovedTo] = entry.MovedTo, ref
		}
	}
	return renames
}

// filter is a request's choice of pages.
type filter struct {
	PushRequest
	tags []string
}

func newFilter(p *project.Project, view *store.View, request PushRequest) (filter, error) {
	for _, slug := range request.Slugs {
		_, err := project.Choose(slug, string(request.Type), func(ref page.Ref) bool {
			entry, _ := view.Entry(ref)
			return p.HasFile(ref) || !entry.Base.IsZero()
		})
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
