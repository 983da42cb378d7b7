package recall

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/text/search"
)

// Threshold is the confidence from which a page is given.
const Threshold = search.Threshold

// What each kind of evidence is worth by itself.
const (
	quotesTheError = 0.95
	onTheLines     = 0.95
	onTheFile      = 0.8
	// A folder's page is worth telling to an agent that works there, but not for a mere mention of a file in it.
	onTheFolder, onANamedFolder = 0.6, 0.3
	// What prose names comes after any anchor. A folder needs shared words too.
	namesTheFile, namesASymbol, namesTheFolder = 0.58, 0.54, 0.15

	// branchOdds multiplies the odds of a page about code that this branch has changed.
	branchOdds = 2.5
	// failureOdds does so for the words of an error: most of a project's errors share some with its pages.
	failureOdds = 0.05
)

// Item is a page, and why it came up.
type Item struct {
	library.Answer
	// Confidence is from 0 to 1, and means the same for any store and any cue.
	Confidence float64 `json:"confidence"`
	// Words are those of the cue that the page shares, and Quote is the error that it repeats.
	Words    []string `json:"words"`
	Quote    string   `json:"quote,omitempty"`
	OnBranch bool     `json:"on_branch,omitzero"`
}

// Weigh gives the pages that bear on a cue with a confidence of least or more, the
// likeliest first. A superseded page yields to its successor. Their Reasoning is left out.
func Weigh(ctx context.Context, l *library.Library, cue Cue, least float64) ([]Item, error) {
	items, placesErr := byPlaces(ctx, l, cue)
	// New code shares words with many pages, so it only chooses among those of its file.
	if cue.Text == "" || cue.Moment == Editing && len(items) <= mostItems {
		return inForce(ctx, l, items, least), placesErr
	}
	matches, err := l.Match(ctx, cue.Text)
	onBranch := l.OnBranch(ctx)
	for _, m := range matches {
		item := byWords(cue, m)
		if at := slices.IndexFunc(items, func(i Item) bool { return i.Name() == m.Name() && i.Type == m.Type }); at >= 0 {
			known := &items[at]
			known.Confidence, known.Words, known.Quote = 1-(1-known.Confidence)*(1-item.Confidence), item.Words, item.Quote
			continue
		}
		if cue.Moment == Editing {
			continue
		}
		// Git is asked only when its answer decides.
		if raised := scaleOdds(item.Confidence, branchOdds); item.Confidence < Threshold && raised >= Threshold && onBranch(m.Entry) {
			item.Confidence, item.OnBranch = raised, true
		}
		if item.Confidence >= least {
			judged, _ := l.Judge(ctx, []library.Entry{m.Entry})
			if item.Page = judged[0]; item.Drift == nil || !item.Drift.Deleted {
				items = append(items, item)
			}
		}
	}
	return inForce(ctx, l, items, least), errors.Join(placesErr, err)
}

func byPlaces(ctx context.Context, l *library.Library, cue Cue) ([]Item, error) {
	if len(cue.Places) == 0 {
		return nil, nil
	}
	answers, err := l.About(ctx, cue.Places...)
	items := make([]Item, len(answers))
	for i, a := range answers {
		inFile := func(place anchor.Target) bool { return place.Path == a.Closest.Path }
		atLines := func(place anchor.Target) bool {
			return inFile(place) && a.Closest.Start > 0 && a.Closest.Start <= place.Lines.End && place.Lines.Start <= a.Closest.End
		}
		switch items[i].Answer = a; {
		case a.Tie == anchor.ByPath:
			items[i].Confidence = namesTheFile
		case a.Tie == anchor.BySymbol:
			items[i].Confidence = namesASymbol
		case a.Tie == anchor.ByFolder:
			items[i].Confidence = namesTheFolder
		case slices.ContainsFunc(cue.Places, atLines):
			items[i].Confidence = onTheLines
		case slices.ContainsFunc(cue.Places, inFile):
			items[i].Confidence = onTheFile
		case cue.Moment == Reading || cue.Moment == Editing:
			items[i].Confidence = onTheFolder
		default:
			items[i].Confidence = onANamedFolder
		}
	}
	return items, err
}

func byWords(cue Cue, m library.Match) Item {
	item := Item{Confidence: m.Confidence, Words: m.Words}
	if cue.Moment != Failing {
		return item
	}
	if item.Confidence, item.Quote = scaleOdds(m.Confidence, failureOdds), search.Quoted(cue.Text, m.Text); item.Quote != "" {
		item.Confidence = max(item.Confidence, quotesTheError)
	} else if cue.OnlyQuotes || len(m.Words) == 1 && search.Rarity(search.Normalize(m.Words[0])) < search.MaxRarity {
		// One word names an error only if it is a code or an identifier.
		item.Confidence = 0
	}
	return item
}

func scaleOdds(confidence, factor float64) float64 {
	return factor * confidence / (factor*confidence + 1 - confidence)
}

func inForce(ctx context.Context, l *library.Library, items []Item, least float64) (kept []Item) {
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(b.Confidence, a.Confidence) })
	seen := map[string]bool{}
	for _, item := range items {
		if item.Confidence < least {
			break
		}
		if item.Superseded() {
			item.Answer = library.Answer{Page: l.Successor(ctx, item.Page)}
		}
		if key := pageKey(item.Entry); !seen[key] {
			kept, seen[key] = append(kept, item), true
		}
	}
	return withoutTheirSources(l, kept)
}

// withoutTheirSources drops a source that only its words brought, if a page that draws on it is given: that one says what it rejected.
func withoutTheirSources(l *library.Library, items []Item) []Item {
	isSource := func(item Item) bool { return item.Type == page.Source && item.Quote == "" && item.Closest == nil }
	if !slices.ContainsFunc(items, isSource) {
		return items
	}
	var drawnOn []page.Ref
	for _, item := range items[:min(len(items), mostItems+1)] {
		if item.Type != page.Source && item.Confidence >= Threshold {
			drawnOn = append(drawnOn, l.Explain(item.Entry).Sources...)
		}
	}
	return slices.DeleteFunc(items, func(item Item) bool { return isSource(item) && slices.Contains(drawnOn, item.Ref) })
}
