package recall

import (
	"context"
	"slices"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/sys/fault"
)

// Question is a moment as a person describes it.
type Question struct {
	// Text is a prompt, or with Command the error that it printed.
	Text, Command string
	// Paths are files that are read, each maybe with lines.
	Paths []string
}

func (q Question) cues(at Site) ([]Cue, error) {
	cues := []Cue{at.Task(Prompted, q.Text)}
	if q.Command != "" {
		cues = at.Command(q.Command, q.Text, Failed)
	}
	for _, path := range q.Paths {
		cue := at.Read(path, anchor.Span{})
		if len(cue.Places) == 0 {
			name, lines := splitLines(path)
			if cue = at.Edit([]string{name}, "", ""); len(cue.Places) == 0 {
				return nil, fault.New(fault.Usage, "name a file of this repository", "%.200q is not in the repository's code", path)
			}
			cue.Places[0].Lines = lines
		}
		cues = append(cues, cue)
	}
	return cues, nil
}

// Candidate is an item as a person is shown it.
type Candidate struct {
	Item
	// Given is false for a near miss, and for a page past the limit.
	Given bool `json:"given"`
}

// Preview gives what a new session would be handed, then the near misses.
func Preview(ctx context.Context, l *library.Library, q Question) ([]Candidate, error) {
	const mostShown, leastShown = 10, 0.005
	cues, err := q.cues(Site{l.Host, "."})
	if err != nil {
		return nil, err
	}
	var given, missed []Candidate
	for _, cue := range cues {
		items, err := Weigh(ctx, l, cue, leastShown)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			same := func(c Candidate) bool { return pageKey(c.Entry) == pageKey(item.Entry) }
			switch {
			case slices.ContainsFunc(given, same):
			case item.Confidence >= Threshold && len(given) < mostItems:
				given, missed = append(given, Candidate{item, true}), slices.DeleteFunc(missed, same)
			case len(missed) < mostShown-mostItems && !slices.ContainsFunc(missed, same):
				missed = append(missed, Candidate{Item: item})
			}
		}
	}
	all := append(given, missed...)
	for i := range all {
		all[i].Reasoning = l.Explain(all[i].Entry)
	}
	return all, nil
}
