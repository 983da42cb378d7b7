package timeline

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/diff"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/history"
	"gitctx/plumbing/sys/parallel"
)

// Detail is how much [History] says of each version.
type Detail int

// Commits reads no page. Summaries adds each version's summary, tags and changed
// sections, and Diffs its diff as well: that is the page's evolution.
const (
	Commits Detail = iota
	Summaries
	Diffs
)

// Query selects versions of a page, counting from the newest.
type Query struct {
	Subject
	Detail Detail
	Skip   int
	Limit  int // 0 means all
	// Budget, if not 0, ends the list before its text passes about that many bytes.
	Budget int
}

// Action is what a commit did to a page.
type Action string

// Renamed is a page taking a name or, with Step.RenamedTo, giving one up.
const (
	Created Action = "created"
	Edited  Action = "edited"
	Renamed Action = "renamed"
	Deleted Action = "deleted"
)

// Step is one commit in the life of a page, under the name that it had then.
type Step struct {
	Commit
	page.Ref
	Path        string     `json:"path"`
	Action      Action     `json:"action"`
	RenamedFrom string     `json:"renamed_from,omitempty"`
	RenamedTo   string     `json:"renamed_to,omitempty"`
	Summary     string     `json:"summary"`
	Tags        []string   `json:"tags"`
	Changes     string     `json:"changes"`
	Diff        *diff.Diff `json:"diff,omitempty"`
	// Problem says why a version could not be compared.
	Problem string `json:"problem,omitempty"`
}

// Story is some of a page's versions, newest first.
type Story struct {
	Ref   page.Ref
	Steps []Step
	// Newer and Older count the versions that were left out.
	Newer, Older int
}

// History lists a page's versions, through its renames. A page that was never
// pushed has none.
func History(ctx context.Context, p *source.Source, q Query) (Story, error) {
	return withPast(ctx, p, q.Subject, func(s *past) (Story, error) {
		story := Story{Ref: s.ref, Newer: min(max(q.Skip, 0), len(s.versions))}
		versions := s.versions[story.Newer:]
		wanted := versions[:min(len(versions), cmp.Or(q.Limit, len(versions)))]
		var err error
		if q.Budget == 0 && q.Detail != Commits && len(wanted) > versionsPerJob {
			story.Steps, err = s.stepsInParallel(ctx, wanted, q)
		} else {
			story.Steps, err = s.steps(ctx, wanted, q)
		}
		if err != nil {
			return Story{}, err
		}
		story.Older = len(versions) - len(story.Steps)
		return story, nil
	})
}

// steps describes versions until the query's budget is spent.
func (s *past) steps(ctx context.Context, versions []history.Version, q Query) ([]Step, error) {
	var steps []Step
	spent := 0
	for _, v := range versions {
		step, err := s.step(v, q.Detail)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if q.Budget > 0 {
			if spent += step.size(); spent > q.Budget && len(steps) > 0 {
				break
			}
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// versionsPerJob keeps neighbours together, since they share a parsed page.
const versionsPerJob = 64

func (s *past) stepsInParallel(ctx context.Context, versions []history.Version, q Query) ([]Step, error) {
	parts := slices.Collect(slices.Chunk(versions, versionsPerJob))
	steps := make([][]Step, len(parts))
	err := parallel.Do(ctx, len(parts), parallel.FewWorkers, func(jobs iter.Seq[int]) (err error) {
		own := *s
		own.recent = map[plumbing.Hash]*page.Page{}
		for job := range jobs {
			if steps[job], err = own.steps(ctx, parts[job], q); err != nil {
				return err
			}
		}
		return nil
	})
	return slices.Concat(steps...), err
}

func (s *past) step(v history.Version, detail Detail) (Step, error) {
	step := Step{Commit: *commitOf(v.Commit), Ref: v.Ref, Path: v.Ref.Path(), Action: Edited}
	switch {
	case v.RenamedTo.Slug != "":
		step.Action, step.RenamedTo = Renamed, v.RenamedTo.Path()
		return step, nil
	case v.RenamedFrom.Slug != "":
		step.Action, step.RenamedFrom = Renamed, v.RenamedFrom.Path()
	case v.Blob.IsZero():
		step.Action = Deleted
	case v.OldBlob.IsZero():
		step.Action = Created
	}
	if detail == Commits {
		return step, nil
	}
	before, after, err := s.sides(v.Change)
	if oversize(err) {
		step.Problem = err.Error()
		return step, nil
	} else if err != nil {
		return step, err
	}
	known, diff := cmp.Or(after, before), diff.Compare(before, after)
	step.Summary, step.Tags, step.Changes = known.Abstract(), known.Tags, diff.Summary()
	if detail == Diffs {
		step.Diff = &diff
	}
	return step, nil
}

// size is about the length of a step as text.
func (s Step) size() int {
	const hashDateAndAction = 60
	size := hashDateAndAction + len(s.Author) + len(s.Message) + len(s.RenamedFrom) + len(s.RenamedTo) + len(s.Changes) + len(s.Problem)
	if s.Diff != nil {
		size += len(s.Diff.Text())
	}
	return size
}
