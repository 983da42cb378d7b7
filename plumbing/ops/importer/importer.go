// Package importer turns a folder of documents (ADRs, RFCs, an
// Obsidian vault) into pages. Start at [Import].
package importer

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/pagefiles"
)

// Request names the folder. Without a Type, each new page's type is guessed.
type Request struct {
	Dir    string
	Type   page.Type
	DryRun bool
	// Force imports a file that may be older than its page, or whose page was removed.
	Force bool
}

// Outcome is what became of a file.
type Outcome string

// The outcomes.
const (
	New       Outcome = "new"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Skipped   Outcome = "skipped"
)

// File accounts for one file, or for a whole folder that was skipped.
type File struct {
	File      string   `json:"file"` // under the imported folder
	Outcome   Outcome  `json:"outcome"`
	Path      string   `json:"path,omitempty"` // of its page
	Reason    string   `json:"reason,omitempty"`
	DeadLinks []string `json:"dead_links"`
}

// Import writes a page for each new document, and for each newer one whose
// page nobody has edited. It accounts for every file, in the order of their paths.
func Import(ctx context.Context, l *library.Library, request Request) ([]File, error) {
	p := l.Home
	from, err := locate(ctx, l, request.Dir)
	if err != nil {
		return nil, err
	}
	documents, files, err := readFolder(os.DirFS(from.dir))
	if err != nil {
		return nil, err
	}
	snapshot, err := p.Files.Scan()
	if err != nil {
		return nil, err
	}
	earlier, err := findImported(p.Files, snapshot)
	if err != nil {
		return nil, err
	}
	recognize(documents, earlier, from)
	view, err := p.Store.View()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	pages := &archive{p, view}
	if !request.Force {
		var removed []File
		if documents, removed, err = pages.setAsideRemoved(ctx, documents, from); err != nil {
			return nil, err
		}
		files = append(files, removed...)
	}
	namePages(documents, snapshot, from, request.Type)
	here := openCheckout(ctx, from, pages)
	due, left, err := sortOut(ctx, documents, here, request.Force)
	if err != nil {
		return nil, err
	}
	links := newLinker(documents, earlier, from)
	due, left = linkSuccessors(documents, links, due, left)
	if files = append(files, left...); len(due) > 0 {
		written, err := write(ctx, p, due, convert(due, links, from.pasts(ctx, due)), request.DryRun)
		if err != nil {
			return nil, err
		}
		files = append(files, written...)
	}
	if !request.DryRun {
		here.remember(documents, files)
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.File, b.File) })
	return files, nil
}

// sortOut gives the documents to write, and accounts for those whose page stays as it is.
func sortOut(ctx context.Context, documents []*incoming, here *checkout, force bool) (due []*incoming, left []File, err error) {
	for _, d := range documents {
		f := File{File: d.file, Outcome: Skipped, Path: d.Page.Path()}
		isDue := false
		switch {
		case d.earlier == nil:
			isDue = true
		case d.earlier.fileDigest == d.Digest:
			f.Outcome = Unchanged
		case d.earlier.edited:
			f.Reason = "the file changed, but the page was edited too: carry the change over with `git ctx edit " + string(d.Page.Slug) + "`"
		case force:
			isDue = true
		default:
			if isDue, err = here.isNewer(ctx, d); err != nil {
				return nil, nil, err
			}
			f.Reason = "the page comes from a version that this file is not known to follow: update this copy " +
				"(`git pull`, or `git fetch --unshallow`), or add --force if it is the newer"
		}
		if isDue {
			due = append(due, d)
		} else {
			left = append(left, f)
		}
	}
	return due, left, nil
}

// namePages gives each document its earlier page's name, or a free one.
func namePages(documents []*incoming, snapshot *pagefiles.Snapshot, from place, forced page.Type) {
	taken := slugs{}
	for _, file := range snapshot.Files {
		taken[page.Name(file.Ref).SlugKey()] = true
	}
	for _, d := range documents {
		if d.earlier != nil {
			d.Page.Ref = d.earlier.page.Ref
		} else {
			d.Page.Ref = page.Ref{Type: cmp.Or(forced, d.guessType()), Slug: taken.claim(from.origin(d.file))}
		}
	}
}

// convert finishes the pages, and gives the account of each as if it were written.
func convert(documents []*incoming, links *linker, pasts map[string]past) []File {
	files := make([]File, len(documents))
	for i, d := range documents {
		d.describe(links.from, pasts[d.file])
		files[i] = File{File: d.file, Outcome: New, Path: d.Page.Path(), DeadLinks: links.relink(d)}
		if d.earlier != nil {
			files[i].Outcome = Updated
			d.keepAnchors()
		}
		if unread := d.Dates().Unread; unread != "" {
			files[i].Reason = fmt.Sprintf("the date %q is unclear, and was not used: write it as 2026-07-28", unread)
		}
		d.stamp(links.from)
	}
	return files
}

// write stores the pages, and corrects the account of those that are refused.
func write(ctx context.Context, p *source.Source, documents []*incoming, files []File, dryRun bool) ([]File, error) {
	drafts := make([]edit.Draft, len(documents))
	position := map[page.Ref]int{}
	for i, d := range documents {
		drafts[i].Page, position[d.Page.Ref] = d.Page, i
		if d.earlier != nil {
			drafts[i].Replaces = d.earlier.blob
		}
	}
	applied, err := edit.WriteMany(ctx, p, drafts, dryRun)
	for _, failure := range applied.Failures {
		i := position[failure.Ref]
		files[i] = File{File: files[i].File, Outcome: Skipped, Reason: failure.Err.Error()}
	}
	return files, err
}
