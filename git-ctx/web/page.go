package web

import (
	"fmt"
	"net/http"
	"slices"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/text/markdown"
)

const (
	bodyIDs        = "h-" // starts the ids of the headings of a page
	backlinksShown = 30
	sourcesInFull  = 5
)

// masthead heads the three views of one page.
type masthead struct {
	page.Ref
	Tab string
}

// mention is a slug that a page names, and the pages that have it.
type mention struct {
	Slug  string
	Pages []catalog.Entry
}

// trailStep is one step of a page's reasoning trail. Without an Entry, no page has the slug.
type trailStep struct {
	Slug  string
	Entry *catalog.Entry
	Prose prose
}

type pageData struct {
	*library.Reading
	Masthead            masthead
	ByAgent             bool
	Prose               prose
	Stale               []anchor.Verdict
	Trail               []trailStep
	Related, Supersedes []mention
	MoreBacklinks       int
}

func refOf(r *http.Request) (page.Ref, error) {
	ref, err := page.NewRef(r.PathValue("type"), r.PathValue("slug"))
	if err != nil {
		return page.Ref{}, errNoView
	}
	return ref, nil
}

func (s *server) page(r *http.Request) (view, error) {
	ctx := r.Context()
	ref, err := refOf(r)
	if err != nil {
		return view{}, err
	}
	read, err := library.Read(ctx, s.Project, library.Request{Slug: ref.Slug, Type: ref.Type})
	if err != nil {
		return view{}, err
	}
	d := pageData{Reading: read, Masthead: masthead{ref, "page"}, ByAgent: read.Page.Agent != "" && read.Page.Agent != teamsync.HumanAgent}
	library, err := library.Open(ctx, s.Catalog)
	if err != nil {
		return view{}, err
	}
	if d.Prose, err = s.proseOf(d.Page, bodyIDs, library); err != nil {
		return view{}, err
	}
	if d.Trail, err = s.trailOf(d.Page, library); err != nil {
		return view{}, err
	}
	d.Related, d.Supersedes = mentions(d.Page.Related, library), mentions(d.Page.Supersedes, library)
	d.Stale = slices.DeleteFunc(slices.Clone(d.Anchors), func(v anchor.Verdict) bool { return !v.State.Stale() })
	if len(d.Backlinks) > backlinksShown && !r.URL.Query().Has("backlinks") {
		d.Backlinks, d.MoreBacklinks = d.Backlinks[:backlinksShown], len(d.Backlinks)-backlinksShown
	}
	return view{template: "page", Title: string(ref.Slug), Section: "pages", Data: d}, nil
}

func (s *server) proseOf(p *page.Page, idPrefix string, library *library.Library) (prose, error) {
	return renderProse(p.Body, idPrefix, func(link markdown.Link) string {
		if to, ok := library.Follow(p.Ref, link); ok {
			return s.pageURL(to.Ref)
		}
		return ""
	})
}

func (s *server) trailOf(p *page.Page, library *library.Library) ([]trailStep, error) {
	var trail []trailStep
	for i, m := range mentions(p.Sources, library) {
		step := trailStep{Slug: m.Slug}
		for _, entry := range m.Pages {
			if entry.Ref != p.Ref && (step.Entry == nil || entry.Type == page.Source) {
				step.Entry = &entry
			}
		}
		if step.Entry != nil && i < sourcesInFull {
			from, err := s.Files.Page(step.Entry.Ref)
			if err != nil {
				return nil, err
			}
			if step.Prose, err = s.proseOf(from, fmt.Sprintf("s%d-", i), library); err != nil {
				return nil, err
			}
		}
		trail = append(trail, step)
	}
	return trail, nil
}

func mentions(slugs []string, library *library.Library) []mention {
	var all []mention
	for _, slug := range slugs {
		all = append(all, mention{slug, library.Named(slug)})
	}
	return all
}
