package timeline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/diff"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/history"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/text/markdown"
)

// Range selects two versions of a page. From and To are revisions, as for [At].
type Range struct {
	Subject
	// From defaults to the version that the other one was made from.
	From string
	// To defaults to the latest version.
	To string
	// Local compares the page's file, in place of To.
	Local bool
	// Blame notes who wrote each section that differs.
	Blame bool
	// Section, if given, leaves out all other sections.
	Section string
}

// Comparison is how two versions of a page differ.
type Comparison struct {
	page.Ref
	Path string `json:"path"`
	// From is nil when the page did not exist, and To when it is the local file.
	From *Commit `json:"from"`
	To   *Commit `json:"to"`
	diff.Diff
	// RenamedTo is where the page went, when the newer version gave up this name.
	RenamedTo string `json:"renamed_to,omitempty"`
	// LocalEdits means that the file has edits which this comparison leaves out.
	LocalEdits bool `json:"local_edits"`
}

// Diff compares two versions; by default it is the page's latest change. For a
// page that was never pushed, that is the whole file.
func Diff(ctx context.Context, p *source.Source, r Range) (Comparison, error) {
	if r.Local && r.To != "" {
		return Comparison{}, fault.New(fault.Usage, "leave one out", `"local" and "to" both name the newer version`)
	}
	return withPast(ctx, p, r.Subject, func(s *past) (Comparison, error) {
		c := Comparison{Ref: s.ref, Path: s.ref.Path()}
		newer, localEdits, err := s.newerSide(ctx, r)
		if err != nil {
			return c, err
		}
		older, err := s.olderSide(ctx, r, newer)
		if err != nil {
			return c, err
		}
		change := newer[0].Change
		if change.RenamedTo.Slug != "" {
			c.RenamedTo = change.RenamedTo.Path()
		}
		if r.From != "" {
			change.OldBlob = plumbing.ZeroHash
			if len(older) > 0 {
				change.OldBlob, change.RenamedFrom = older[0].Blob, older[0].Ref
			}
		}
		before, after, err := s.sides(change)
		if err != nil {
			return c, err
		}
		c.From, c.To, c.Diff, c.LocalEdits = newestCommit(older), newestCommit(newer), diff.Compare(before, after), localEdits
		if r.Section != "" {
			c.Diff, err = onlySection(c.Diff, r.Section, before, after)
		}
		if r.Blame && err == nil {
			err = s.annotate(ctx, c.Sections, older, newer)
		}
		return c, err
	})
}

// newerSide gives the newer version, followed by all that came before it.
func (s *past) newerSide(ctx context.Context, r Range) (versions []history.Version, localEdits bool, err error) {
	if r.To != "" {
		if versions, err = s.upTo(ctx, r.To); err == nil && len(versions) == 0 {
			err = s.absent(r.To)
		}
		return versions, false, err
	}
	file, edited, err := s.local()
	if r.Local || len(s.versions) == 0 {
		return slices.Concat([]history.Version{file}, s.versions), false, err
	}
	// The history can be shown even when the file cannot be read.
	return s.versions, edited && !file.Blob.IsZero(), nil
}

// olderSide is the same for the older version; empty when there is none.
func (s *past) olderSide(ctx context.Context, r Range, newer []history.Version) ([]history.Version, error) {
	if r.From != "" {
		return s.upTo(ctx, r.From)
	}
	if i := slices.IndexFunc(newer[1:], func(v history.Version) bool { return v.Blob == newer[0].OldBlob }); i >= 0 {
		return newer[1+i:], nil
	}
	return nil, nil
}

func newestCommit(versions []history.Version) *Commit {
	if len(versions) == 0 || versions[0].Hash.IsZero() {
		return nil
	}
	return commitOf(versions[0].Commit)
}

// onlySection fails for a heading that neither version has: an empty diff would
// pass for "unchanged".
func onlySection(whole diff.Diff, heading string, before, after *page.Page) (diff.Diff, error) {
	heading = strings.TrimSpace(strings.TrimLeft(heading, "#"))
	named := func(s markdown.Section) bool { return strings.EqualFold(diff.Name(s), heading) }
	if !slices.ContainsFunc(slices.Concat(sectionsOf(before), sectionsOf(after)), named) {
		return whole, fault.New(fault.Failed, "leave the section out to see which ones differ", "neither version has a section %.80q", heading)
	}
	return diff.Diff{Sections: slices.DeleteFunc(whole.Sections, func(s diff.SectionChange) bool {
		return !strings.EqualFold(s.Heading, heading) && !strings.EqualFold(cmp.Or(s.OldHeading, s.Heading), heading)
	})}, nil
}

// annotate blames a removed section in the older version, and others in the newer.
func (s *past) annotate(ctx context.Context, changes []diff.SectionChange, older, newer []history.Version) error {
	before, err := s.blame(ctx, older)
	if err != nil {
		return err
	}
	after, err := s.blame(ctx, newer)
	for i, change := range changes {
		credits := after
		if change.Kind == diff.Removed {
			credits = before
		}
		if change.Index < len(credits) {
			changes[i].Note = credits[change.Index].String()
		}
	}
	return err
}
