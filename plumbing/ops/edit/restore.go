package edit

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
)

// Version is an earlier state of a page that can be brought back.
type Version struct {
	// Rev names it to [Restore]: a server commit, or the content of a local version.
	Rev   string    `json:"rev"`
	Local bool      `json:"local"`
	Time  time.Time `json:"time"`
	// Author and Subject are a server commit's.
	Author  string `json:"author,omitempty"`
	Subject string `json:"message,omitempty"`
	// Current means that the file has this content now.
	Current bool `json:"current"`

	blob plumbing.Hash
}

// Past is the versions of one page, newest first. Local ones are for the person
// at this machine: never serve them over MCP or the web.
type Past struct {
	page.Ref
	// Exists says whether the page has a file now.
	Exists   bool
	Versions []Version
}

// FindPast looks a slug up among the pages that exist or once did.
func FindPast(ctx context.Context, p *source.Source, name string, kind page.Type) (*Past, error) {
	// What was deleted or overwritten by hand joins the versions once a scan has missed it.
	if _, err := p.Files.Scan(); err == nil {
		p.Shelter(ctx)
	}
	view, err := p.Store.View()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	versions := map[page.Ref][]Version{}
	var failure error
	ref, err := p.FindAmong(name, kind, func(ref page.Ref) bool {
		found, err := versionsOf(ctx, p, view, ref)
		versions[ref], failure = found, cmp.Or(failure, err)
		return len(found) > 0 || p.HasFile(ref)
	})
	return &Past{Ref: ref, Exists: err == nil && p.HasFile(ref), Versions: versions[ref]}, cmp.Or(failure, err)
}

func versionsOf(ctx context.Context, p *source.Source, view *store.View, ref page.Ref) ([]Version, error) {
	kept, err := view.Kept(func(other page.Ref) bool { return other == ref })
	if err != nil {
		return nil, err
	}
	pushed, err := p.History.Of(ctx, view.Head(), ref, 0)
	if err != nil {
		return nil, err
	}
	local, _ := view.Local(ref)
	versions := []Version{}
	listed := map[plumbing.Hash]bool{plumbing.ZeroHash: true}
	for _, k := range kept {
		if !listed[k.Blob] {
			versions = append(versions, Version{Rev: k.Blob.String(), Local: true, Time: k.Time, Current: k.Blob == local.Blob, blob: k.Blob})
		}
		listed[k.Blob] = true
	}
	for _, v := range pushed {
		if !v.Blob.IsZero() {
			versions = append(versions, Version{
				Rev: v.Commit.Hash.String(), Time: v.Commit.Time, Author: v.Commit.Author, Subject: v.Commit.Subject,
				Current: v.Blob == local.Blob, blob: v.Blob,
			})
		}
	}
	slices.SortStableFunc(versions, func(a, b Version) int { return b.Time.Compare(a.Time) })
	return versions, nil
}

// Restore brings back the version that rev abbreviates, or the newest one when
// it is empty. What it replaces can be restored in turn.
func Restore(ctx context.Context, p *source.Source, past *Past, rev string) (Version, error) {
	i := slices.IndexFunc(past.Versions, func(v Version) bool { return rev == "" || len(rev) >= 4 && strings.HasPrefix(v.Rev, rev) })
	if i < 0 {
		return Version{}, fault.New(fault.Failed, "list the versions with `git ctx restore "+string(past.Slug)+"`", "%s has no version %q", past.Path(), rev)
	}
	version := past.Versions[i]
	applied, err := p.Update(ctx, func(tx *store.Tx) error {
		old, err := tx.Local(past.Ref)
		if err != nil {
			return err
		}
		if !old.Exists() {
			if err := checkName(p, tx.View, past.Ref); err != nil {
				return err
			}
		}
		data, err := tx.Blob(version.blob)
		if err != nil {
			return err
		}
		// A server version may carry hidden characters, or the name before a rename.
		if parsed, err := page.Parse(past.Ref, data); err == nil {
			// Going back to earlier text is no decision to share it.
			was := parsed.IsLocal()
			if current, err := page.Parse(past.Ref, old.Data); err == nil {
				parsed.KeepMark(current)
			}
			if !version.Local || parsed.IsLocal() != was {
				data = parsed.Bytes()
			}
		}
		return tx.Put(old, data)
	})
	return version, cmp.Or(err, applied.Err())
}

// Forget erases the local versions of a page, and counts them.
func Forget(ctx context.Context, p *source.Source, ref page.Ref) (int, error) {
	count, err := p.Store.Forget(ctx, func(other page.Ref) bool { return other == ref })
	// The search index holds on to words that it no longer finds.
	return count, cmp.Or(err, os.RemoveAll(p.CachePath("")))
}
