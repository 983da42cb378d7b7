package importer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
)

// archive is what the store remembers of earlier imports, beyond today's pages.
type archive struct {
	project *source.Source
	view    *store.View
}

// importsOf gives the digests of the files that a page's pushed versions were
// made from, newest first, and the time of the last push.
func (a *archive) importsOf(ctx context.Context, ref page.Ref) (digests []string, pushed time.Time, err error) {
	ref, _ = a.view.MovedFrom(ref)
	versions, err := a.project.History.Of(ctx, a.view.Head(), ref, versionsExamined)
	if err != nil || len(versions) == 0 {
		return nil, pushed, err
	}
	for _, v := range versions {
		e, err := a.read(v.Ref, v.Blob)
		if err != nil {
			return nil, pushed, err
		}
		if e != nil {
			digests = append(digests, e.fileDigest)
		}
	}
	return digests, versions[0].Time, nil
}

// formerPages lists the imported pages that may have been removed: on the
// server, here before a push, or here without ever being pushed.
func (a *archive) formerPages(ctx context.Context) ([]*imported, error) {
	bases, basesErr := a.view.Bases()
	kept, keptErr := a.view.Kept(func(page.Ref) bool { return true })
	commits, err := a.project.History.Entries(ctx, a.view.Head(), "", 0)
	if err = errors.Join(basesErr, keptErr, err); err != nil {
		return nil, err
	}
	var versions []store.Version
	for _, base := range bases {
		if !a.project.HasFile(base.Ref) {
			versions = append(versions, base)
		}
	}
	for _, commit := range commits {
		for _, change := range commit.Changes {
			if change.Blob.IsZero() && change.RenamedTo.Slug == "" {
				versions = append(versions, store.Version{Ref: change.Ref, Blob: change.OldBlob})
			}
		}
	}
	for _, k := range kept {
		versions = append(versions, store.Version{Ref: k.Ref, Blob: k.Blob})
	}
	var former []*imported
	for _, v := range versions {
		e, err := a.read(v.Ref, v.Blob)
		if err != nil {
			return nil, err
		}
		if e != nil {
			former = append(former, e)
		}
	}
	return former, nil
}

// read gives nil for a version that no import wrote.
func (a *archive) read(ref page.Ref, blob plumbing.Hash) (*imported, error) {
	data, err := source.Readable(a.view.Blob(blob))
	return provenanceOf(ref, data), err
}

// setAsideRemoved takes out the documents whose page someone removed, and accounts for them.
func (a *archive) setAsideRemoved(ctx context.Context, documents []*incoming, from place) (rest []*incoming, removed []File, err error) {
	if !slices.ContainsFunc(documents, func(d *incoming) bool { return d.earlier == nil }) {
		return documents, nil, nil
	}
	former, err := a.formerPages(ctx)
	live := map[string]bool{}
	for _, d := range documents {
		if d.earlier != nil {
			live[d.earlier.origin] = true
		}
	}
	byOrigin, byDigest := map[string]*imported{}, map[string]*imported{}
	for _, e := range slices.Backward(former) {
		if !live[e.origin] {
			byOrigin[e.origin], byDigest[e.fileDigest] = e, e
		}
	}
	for _, d := range documents {
		if e := cmp.Or(byOrigin[from.origin(d.file)], byDigest[d.Digest]); d.earlier == nil && e != nil {
			removed = append(removed, File{File: d.file, Outcome: Skipped,
				Reason: "its page was removed: `git ctx restore " + string(e.page.Slug) + "` brings it back"})
		} else {
			rest = append(rest, d)
		}
	}
	return rest, removed, err
}
