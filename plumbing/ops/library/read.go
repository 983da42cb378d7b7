package library

import (
	"context"
	"errors"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/source/history"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/text/invisible"
	"gitctx/plumbing/text/markdown"
)

// Request names a page, and the part of it to read.
type Request struct {
	// Name is a slug or a path. Type is needed only when several types have the slug.
	Name string
	Type page.Type
	// Section is a heading, or empty for the whole body.
	Section string
	// Raw asks only for the text as it is stored, less hidden characters. A whole
	// file then need not be readable as a page.
	Raw bool
}

// Reading is a page, and what its reader should know about it.
type Reading struct {
	Page *page.Page
	// Text is the body or the section, without comments.
	Text    string
	Section string
	// Blob is the hash of the page's file.
	Blob plumbing.Hash
	// Committer last changed the page on the server; empty if it was never pushed.
	Committer string
	// Commit is set for a past version, which has none of the fields below.
	Commit *history.Commit

	catalog.Neighbours
	anchor.Marks
	Anchors   []anchor.Verdict
	Drift     *catalog.Drift
	DriftedBy history.Commit
	// Unchecked says which checks could not be made. The page is served all the same.
	Unchecked []string
}

// Read gives a page with its backlinks, successors, staleness and drift.
func (l *Library) Read(ctx context.Context, request Request) (*Reading, error) {
	from, ref, err := l.Resolve(request.Name, request.Type)
	if err != nil {
		return nil, err
	}
	file, err := from.Files.Read(ref)
	if err != nil {
		return nil, err
	}
	r, err := request.Of(ref, file)
	if errors.As(err, new(*page.ParseError)) {
		return nil, fault.New(fault.Failed, "correct "+from.Files.Path(ref), "%w", err)
	} else if err != nil || request.Raw {
		return r, err
	}
	note := func(what string, err error) {
		if err != nil {
			r.Unchecked = append(r.Unchecked, what+": "+err.Error())
		}
	}
	r.Neighbours, err = from.Catalog.Neighbours(ctx, ref)
	note("backlinks and successors", err)
	last, err := from.LastCommit(ctx, ref, nil)
	r.Committer = last.Author
	note("last committer", err)
	judged, err := l.judge(ctx, []Entry{{Ref: ref, Path: ref.Path(), Source: from.Name, Code: r.Page.Code}}, anchor.Explain)
	note("staleness, or changes on the server", err)
	if r.Marks, r.Anchors, r.Drift = judged[0].Marks, judged[0].Anchors, judged[0].Drift; r.Drift != nil && !r.Drift.LateSave {
		r.DriftedBy, err = from.LastCommit(ctx, ref, r.Drift)
		note("who changed it on the server", err)
	}
	return r, ctx.Err()
}

// Of takes what the request asks for from one version of a page.
func (q Request) Of(ref page.Ref, file []byte) (r *Reading, err error) {
	r = &Reading{Section: q.Section, Blob: pagefiles.BlobHash(file)}
	if q.Raw && q.Section == "" {
		r.Text = invisible.Remove(string(file))
		return r, nil
	}
	if r.Page, err = page.Parse(ref, file); err != nil {
		return nil, err
	}
	if r.Text = r.Page.Body; !q.Raw {
		r.Text = markdown.StripComments(r.Text)
	}
	if q.Section == "" {
		return r, nil
	}
	start, end, err := markdown.FindSection(r.Text, q.Section)
	if err != nil {
		return nil, fault.New(fault.Failed, "name one of its headings, or read the whole page", "%w", err)
	}
	r.Text = r.Text[start:end]
	return r, nil
}

// Entry describes the page that a name means, with what the server has made of it.
func (l *Library) Entry(ctx context.Context, name string) (Entry, error) {
	from, ref, err := l.Resolve(name, "")
	if err != nil {
		return Entry{}, err
	}
	entry, err := from.Catalog.Entry(ctx, ref)
	entry.Source = from.Name
	entries := []Entry{entry}
	err = errors.Join(err, l.markDrift(ctx, entries))
	return entries[0], err
}
