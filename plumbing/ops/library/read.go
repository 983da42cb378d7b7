// Package library gathers what a reader is shown: a page with all that bears on
// trusting it ([Read]), the pages that a search found ([Search]), and the most
// useful pages of a store of any size ([Index]).
package library

import (
	"context"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/timeline"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/source/history"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/text/invisible"
	"gitctx/plumbing/text/markdown"
)

// Request names a page, and the part of it to read.
type Request struct {
	Slug page.Slug
	// Type is needed only when several types have the slug.
	Type page.Type
	// Revision is empty for the page's file; see [timeline.At].
	Revision string
	// Section is a heading, or empty for the whole body.
	Section string
}

// Reading is a page, and what its reader should know about it.
type Reading struct {
	Page *page.Page
	// Text is the body or the section, without HTML comments.
	Text    string
	Section string
	// File is the content of the page's file, and Blob its hash.
	File []byte
	Blob plumbing.Hash
	// Committer last changed the page on the server; empty if it was never pushed.
	Committer string

	// Commit is set for a past version, which has none of the fields below.
	Commit *timeline.Commit

	catalog.Neighbours
	Anchors   []anchor.Verdict
	Drift     *catalog.Drift
	DriftedBy history.Commit
	// Unchecked says which checks could not be made. The page is served all the same.
	Unchecked []string
}

// Read gives a page with its backlinks, successors, staleness and drift.
func Read(ctx context.Context, p *source.Project, request Request) (*Reading, error) {
	r, err := open(ctx, p, request)
	if err != nil {
		return nil, err
	}
	if r.Text, err = sectionOf(markdown.StripComments(r.Page.Body), request.Section); err != nil || r.Commit != nil {
		return r, err
	}
	note := func(what string, err error) {
		if err != nil {
			r.Unchecked = append(r.Unchecked, what+": "+err.Error())
		}
	}
	ref := r.Page.Ref
	r.Neighbours, err = p.Catalog.Neighbours(ctx, ref)
	note("backlinks and successors", err)
	r.Committer, err = lastCommitter(ctx, p, ref)
	note("last committer", err)
	r.Anchors, err = anchor.Explain(ctx, p.Workspace, r.Page.Code[:min(len(r.Page.Code), anchor.MaxPerPage)])
	note("staleness", err)
	drifts, err := p.Drift(ctx)
	if r.Drift = drifts.Of(ref); r.Drift != nil {
		r.DriftedBy, err = p.DriftedBy(ctx, ref, r.Drift)
	}
	note("changes on the server", err)
	return r, ctx.Err()
}

// Raw gives the page's text as it is stored, less hidden characters. A whole
// file need not be readable as a page.
func Raw(ctx context.Context, p *source.Project, request Request) (string, error) {
	r, err := open(ctx, p, request)
	switch {
	case r != nil && request.Section == "":
		return invisible.Remove(string(r.File)), nil
	case err != nil:
		return "", err
	}
	return sectionOf(r.Page.Body, request.Section)
}

// open gives the file of an unreadable page along with the error.
func open(ctx context.Context, p *source.Project, request Request) (*Reading, error) {
	if request.Revision != "" {
		then, err := timeline.At(ctx, p, timeline.Subject{Slug: request.Slug, Type: request.Type, Comments: true}, request.Revision)
		if err != nil {
			return nil, err
		}
		return &Reading{
			Page: then.Page, Section: request.Section, File: then.Page.Bytes(), Blob: then.Blob,
			Commit: &then.Commit, Committer: then.Commit.Author,
		}, nil
	}
	ref, err := p.Find(string(request.Slug), string(request.Type))
	if err != nil {
		return nil, err
	}
	r := &Reading{Section: request.Section}
	if r.File, err = p.Files.Read(ref); err != nil {
		return nil, err
	}
	r.Blob = pagefiles.BlobHash(r.File)
	if r.Page, err = page.Parse(ref, r.File); err != nil {
		return r, fault.New(fault.Failed, "correct "+p.Files.Path(ref), "%w", err)
	}
	return r, nil
}

func sectionOf(body, heading string) (string, error) {
	if heading == "" {
		return body, nil
	}
	start, end, err := markdown.FindSection(body, heading)
	if err != nil {
		return "", fault.New(fault.Failed, "name one of its headings, or read the whole page", "%w", err)
	}
	return body[start:end], nil
}

func lastCommitter(ctx context.Context, p *source.Project, ref page.Ref) (string, error) {
	view, err := p.Store.View()
	if err != nil {
		return "", err
	}
	defer view.Close()
	commit, _, err := p.History.Last(ctx, view.Head, ref)
	return commit.Author, err
}
