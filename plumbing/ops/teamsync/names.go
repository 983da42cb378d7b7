package teamsync

import (
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
)

// Known reports whether a page has a file, or a version on the server that is
// missing, removed or withheld here.
func Known(p *source.Project, view *store.View, ref page.Ref) bool {
	entry, _ := view.Entry(ref)
	return p.HasFile(ref) || !entry.Base.IsZero() || entry.Withheld != ""
}

// KnownNames is every page name on disk or on the server.
func KnownNames(p *source.Project, view *store.View) (source.CaseNames, error) {
	return namesWhere(p, view, func(page.Ref) bool { return true })
}

// NamesLike is [KnownNames] for checking a few pages, which is much cheaper.
func NamesLike(p *source.Project, view *store.View, refs ...page.Ref) (source.CaseNames, error) {
	if len(refs) > 20 {
		return KnownNames(p, view)
	}
	return namesWhere(p, view, func(known page.Ref) bool {
		for _, ref := range refs {
			if len(known.Slug) == len(ref.Slug) && strings.EqualFold(string(known.Slug), string(ref.Slug)) {
				return true
			}
		}
		return false
	})
}

func namesWhere(p *source.Project, view *store.View, wanted func(page.Ref) bool) (source.CaseNames, error) {
	files, err := p.Files.Scan()
	if err != nil {
		return nil, err
	}
	versions, err := view.HeadPages.All()
	names := source.CaseNames{}
	for _, file := range files.Files {
		if wanted(file.Ref) {
			names.Add(file.Ref)
		}
	}
	for _, version := range versions {
		if wanted(version.Ref) {
			names.Add(version.Ref)
		}
	}
	return names, err
}
