package timeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/history"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/source/store"
)

// recentPages is how many parsed versions are kept: neighbours share one.
const recentPages = 4

// Subject names a page, which may be deleted or not yet pushed.
type Subject struct {
	// Name is a slug or a path.
	Name string
	// Type is needed only when several types have the slug.
	Type page.Type
	// Comments keeps comments, which a model must not be handed.
	Comments bool
}

// past is one page with its versions, newest first.
type past struct {
	from     *source.Source
	view     *store.View
	ref      page.Ref
	pushedAs page.Ref // differs from ref while a rename waits to be pushed
	versions []history.Version
	comments bool
	file     store.Local
	// A copy with its own recent pages can serve another goroutine.
	viewInUse *sync.Mutex
	recent    map[plumbing.Hash]*page.Page
}

// withPast finds the subject and calls use on it.
func withPast[T any](ctx context.Context, p *source.Source, subject Subject, use func(*past) (T, error)) (none T, err error) {
	view, err := p.Store.View()
	if err != nil {
		return none, err
	}
	defer view.Close()
	s := &past{from: p, view: view, viewInUse: new(sync.Mutex), comments: subject.Comments, recent: map[plumbing.Hash]*page.Page{}}
	if s.ref, err = s.find(ctx, subject); err != nil {
		return none, err
	}
	s.pushedAs, _ = view.MovedFrom(s.ref)
	if s.versions, err = p.History.Of(ctx, view.Head(), s.pushedAs, 0); err != nil {
		return none, err
	}
	return use(s)
}

// find prefers pages that exist to pages that only did once.
func (s *past) find(ctx context.Context, subject Subject) (page.Ref, error) {
	ref, err := s.from.Find(subject.Name, subject.Type)
	if !errors.Is(err, source.ErrNoPage) {
		return ref, err
	}
	var failure error
	ref, err = s.from.FindAmong(subject.Name, subject.Type, func(ref page.Ref) bool {
		_, existed, err := s.from.History.Last(ctx, s.view.Head(), ref)
		failure = cmp.Or(failure, err)
		return existed
	})
	return ref, cmp.Or(failure, err)
}

// local gives the page's file as a version that follows its base and has no
// commit, and says whether it differs from that base.
func (s *past) local() (version history.Version, edited bool, err error) {
	entry, err := s.view.Entry(s.pushedAs)
	if err != nil {
		return version, false, err
	}
	if s.file, err = s.view.Local(s.ref); err != nil {
		return version, false, err
	}
	version.Change = history.Change{Ref: s.ref, Blob: s.file.Blob, OldBlob: entry.Base}
	if s.pushedAs != s.ref {
		version.RenamedFrom = s.pushedAs
	}
	same, err := s.view.Matches(s.file, entry.Base)
	return version, !same, err
}

// read gives nil for the zero hash. A version whose frontmatter cannot be read
// is all body, so that a diff shows what broke it.
func (s *past) read(ref page.Ref, blob plumbing.Hash) (*page.Page, error) {
	if known := s.recent[blob]; blob.IsZero() || known != nil && known.Ref == ref {
		return known, nil
	}
	data := s.file.Data
	if blob != s.file.Blob {
		var err error
		s.viewInUse.Lock()
		data, err = s.view.Blob(blob)
		s.viewInUse.Unlock()
		if err != nil {
			return nil, fmt.Errorf("a version of %s: %w", ref.Path(), err)
		}
	}
	version, err := page.Parse(ref, data)
	if err != nil {
		version = &page.Page{Ref: ref, Body: page.CleanText(string(data))}
	}
	if !s.comments {
		version.StripComments()
	}
	if len(s.recent) == recentPages {
		clear(s.recent)
	}
	s.recent[blob] = version
	return version, nil
}

// sides gives the page before and after a change.
func (s *past) sides(change history.Change) (before, after *page.Page, err error) {
	if before, err = s.read(cmp.Or(change.RenamedFrom, change.Ref), change.OldBlob); err != nil {
		return nil, nil, err
	}
	after, err = s.read(change.Ref, change.Blob)
	return before, after, err
}

// oversize is a version that someone pushed with plain git. It must not hide the others.
func oversize(err error) bool { return errors.Is(err, pagefiles.ErrTooLarge) }
