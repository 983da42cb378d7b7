package web

import (
	"fmt"
	"net/http"
	"slices"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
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

// mention is a name in a page's frontmatter. Without an Entry, no page has it.
type mention struct {
	Slug  string
	Entry *library.Entry
	// Prose is set for the first steps of a reasoning trail.
	Prose prose
}

type pageData struct {
	*library.Reading
	Masthead            masthead
	ByAgent             bool
	Prose               prose
	Stale               []anchor.Verdict
	Trail               []mention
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
	read, err := s.library.Read(ctx, library.Request{Name: ref.Path()})
	if err != nil {
		return view{}, err
	}
	d := pageData{Reading: read, Masthead: masthead{ref, "page"}, ByAgent: read.Page.Agent != "" && read.Page.Agent != page.HumanAgent}
	pages, err := s.library.Directory(ctx)
	if err != nil {
		return view{}, err
	}
	if d.Prose, err = s.proseOf(ref, d.Page.Body, bodyIDs, pages); err != nil {
		return view{}, err
	}
	if d.Trail, err = s.trailOf(d.Page, pages); err != nil {
		return view{}, err
	}
	d.Related, d.Supersedes = mentions(d.Page.Related, ref, "", pages), mentions(d.Page.Supersedes, ref, ref.Type, pages)
	d.Stale = slices.DeleteFunc(slices.Clone(d.Anchors), func(v anchor.Verdict) bool { return !v.State.Stale() })
	if len(d.Backlinks) > backlinksShown && !r.URL.Query().Has("backlinks") {
		d.Backlinks, d.MoreBacklinks = d.Backlinks[:backlinksShown], len(d.Backlinks)-backlinksShown
	}
	return view{template: "page", Title: string(ref.Slug), Section: "pages", Data: d}, nil
}

func (s *server) proseOf(from page.Ref, body, idPrefix string, pages *library.Directory) (prose, error) {
	return renderProse(body, idPrefix, func(link markdown.Link) string {
		if to, ok := pages.Follow(from, link); ok {
			return s.pageURL(to.Ref)
		}
		return ""
	})
}

func (s *server) trailOf(p *page.Page, pages *library.Directory) (trail []mention, err error) {
	trail = mentions(p.Sources, p.Ref, page.Source, pages)
	for i, step := range trail[:min(len(trail), sourcesInFull)] {
		if step.Entry != nil && err == nil {
			trail[i].Prose, err = s.proseOf(step.Entry.Ref, pages.Body(step.Entry.Ref), fmt.Sprintf("s%d-", i), pages)
		}
	}
	return trail, err
}

func mentions(names []string, from page.Ref, preferred page.Type, pages *library.Directory) []mention {
	all := make([]mention, len(names))
	for i, name := range names {
		all[i].Slug = name
		if entry, ok := pages.Named(name, from, preferred); ok {
			all[i].Entry = &entry
		}
	}
	return all
}
