package teamsync

import (
	"cmp"
	"errors"
	"slices"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
)

// filter is a request's choice of pages.
type filter struct {
	PushRequest
	tags []string
	view *store.View
}

func newFilter(p *source.Source, view *store.View, request PushRequest) (filter, error) {
	for _, slug := range request.Slugs {
		// One slug under two types is no mistake here: both are meant.
		if _, err := p.FindKnown(slug, request.Type); err != nil && !errors.Is(err, source.ErrAmbiguous) {
			return filter{}, err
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
