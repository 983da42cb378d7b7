package recall

import (
	"context"
	"errors"
	"fmt"
	"os"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
)

const mostItems = 3

// Given is what an agent is handed at one moment.
type Given struct {
	Moment Moment
	Items  []Item
	// Omitted counts the further pages that are anchored to the code.
	Omitted int
}

// give picks the pages that the cues call for, the first cue's first, and that the
// listener does not know. One that it was told comes again only if its conclusion has changed.
func (a Agent) give(ctx context.Context, cues ...Cue) (given Given, failure error) {
	l, told := a.Library, a.memory(a.Library.Host)
	for _, cue := range cues {
		items, err := Weigh(ctx, l, cue, Threshold)
		if !errors.Is(err, library.ErrIncomplete) {
			failure = errors.Join(failure, err)
		}
		if len(given.Items) == 0 {
			given.Moment = cue.Moment
		}
		// Reading the same lines again must not draw out the next three pages, and the next.
		again := len(items) > 0 && (cue.Moment == Reading || cue.Moment == Editing) && !told.claimPlaces(cue)
		for _, item := range items {
			switch known := told.has(pageKey(item.Entry)); {
			case again && !known:
			case len(given.Items) < mostItems && told.claimPage(item.Entry):
				item.Reasoning = l.Explain(item.Entry)
				given.Items = append(given.Items, item)
			case !known && item.Closest != nil && len(given.Items) == mostItems:
				given.Omitted++
			}
		}
	}
	return given, failure
}

func pageKey(e library.Entry) string { return "page " + e.Source + ":" + e.Path }

// conclusionOf is the same before and after the pull that brings a newer one.
func conclusionOf(e library.Entry) string {
	if e.Drift != nil {
		return fileName(e.Drift.Summary)
	}
	return fileName(e.Summary)
}

// claimPage is true if the listener has not been told the page, or was told another conclusion.
func (m memory) claimPage(e library.Entry) bool {
	path, now := m.path(pageKey(e)), conclusionOf(e)
	told, _ := os.ReadFile(path) // empty also while another hook is claiming it
	if len(told) == 0 && !m.claim(pageKey(e)) || string(told) == now {
		return false
	}
	return os.WriteFile(path, []byte(now), 0o600) == nil
}

// claimPlaces is true if any of the places is new.
func (m memory) claimPlaces(cue Cue) (fresh bool) {
	for _, place := range cue.Places {
		if cue.Moment == Editing {
			place.Lines = anchor.Span{} // they differ from one edit to the next
		}
		fresh = m.claim(fmt.Sprint(cue.Moment, " ", place.Path, place.Lines)) || fresh
	}
	return fresh
}
