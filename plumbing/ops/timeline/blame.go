package timeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/diff"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/history"
	"gitctx/plumbing/text/markdown"
)

// Credit says who wrote a section. A nil commit is a local edit, not yet pushed.
type Credit struct {
	Heading     string  `json:"heading"`
	Level       int     `json:"level"`
	Introduced  *Commit `json:"introduced"`
	LastChanged *Commit `json:"last_changed"`
	empty       bool
}

func (c Credit) String() string {
	by := func(commit *Commit) string {
		if commit == nil {
			return "here, not pushed"
		}
		return "by " + commit.Author + " in " + commit.Short()
	}
	if by(c.Introduced) == by(c.LastChanged) {
		return "introduced " + by(c.Introduced)
	}
	return "introduced " + by(c.Introduced) + "; last changed " + by(c.LastChanged)
}

// Blame credits each section of a page as it is here; of a deleted page, as it last was.
func Blame(ctx context.Context, p *source.Source, subject Subject) ([]Credit, error) {
	return withPast(ctx, p, subject, func(s *past) ([]Credit, error) {
		file, edited, err := s.local()
		if err != nil {
			return nil, err
		}
		versions := s.versions
		if edited || len(versions) == 0 {
			versions = slices.Concat([]history.Version{file}, versions)
		}
		credits, err := s.blame(ctx, slices.DeleteFunc(versions, func(v history.Version) bool { return v.Blob.IsZero() }))
		return slices.DeleteFunc(credits, func(c Credit) bool { return c.empty }), err
	})
}

// claim is the newest version that did something to a section. A merge commit
// holds it only until the commit that it merged is found.
type claim struct {
	commit  *Commit
	settled bool
	made    bool
}

func (c *claim) offer(v history.Version) {
	if !c.settled && (!c.made || !v.Merge) {
		*c = claim{newestCommit([]history.Version{v}), !v.Merge, true}
	}
}

// blame follows each of [diff.Sections] of the first version back through the rest.
func (s *past) blame(ctx context.Context, versions []history.Version) ([]Credit, error) {
	if len(versions) == 0 {
		return nil, nil
	}
	newest, err := s.read(versions[0].Ref, versions[0].Blob)
	if err != nil {
		return nil, err
	}
	final := sectionsOf(newest)
	introduced, changed := make([]claim, len(final)), make([]claim, len(final))
	// places says where each final section is in the version whose blob is traced.
	var traced plumbing.Hash
	var places []int
	var old []markdown.Section // of that version
	for _, v := range versions {
		before, after, err := s.sides(v.Change)
		if oversize(err) {
			before = nil
			if after, err = s.read(v.Ref, v.Blob); oversize(err) {
				continue
			}
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		current := old
		if v.Blob != traced || places == nil {
			current = sectionsOf(after)
			places = diff.Match(current, final)
		}
		old = sectionsOf(before)
		origins := diff.Match(old, current)
		open := false
		for n, place := range places {
			if place >= 0 {
				was, is := "", diff.Content(current[place])
				if places[n] = origins[place]; places[n] >= 0 {
					was = diff.Content(old[places[n]])
				}
				if was != is && is == diff.Content(final[n]) {
					changed[n].offer(v)
				}
				if was == "" && is != "" {
					introduced[n].offer(v)
				}
			}
			open = open || (!introduced[n].settled || !changed[n].settled) && diff.Content(final[n]) != ""
		}
		if traced = v.OldBlob; !open {
			break
		}
	}
	credits := make([]Credit, len(final))
	for n, section := range final {
		credits[n] = Credit{diff.Name(section), section.Level, introduced[n].commit, changed[n].commit, diff.Content(section) == ""}
	}
	return credits, nil
}

func sectionsOf(version *page.Page) []markdown.Section {
	return diff.Sections(cmp.Or(version, &page.Page{}).Body)
}
