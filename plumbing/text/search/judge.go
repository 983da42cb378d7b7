package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gitctx/plumbing/text/markdown"
)

const (
	// Threshold is the confidence from which a page is worth giving unasked.
	Threshold = 0.5
	// Shortlist is how many of the best pages [Recall.Judge] should be shown.
	Shortlist = 8

	// titleBonus is the exponent of what a page's score is multiplied by when the text has all of its title.
	titleBonus = 0.75
	// Once the best page passes, so does one with runnerUpShare of its score.
	runnerUpShare = 0.5
	runnerUpSlope = 5
	// The opening and the closing each get a try by themselves, with so much taken from their log odds.
	partHandicap = 2

	maxReasons    = 4
	longestReason = 60
)

// Candidate is a page that [Cue.Consult] scored.
type Candidate struct {
	ID   ID
	Page *Text
}

// Verdict is how likely a page is to help.
type Verdict struct {
	ID ID
	// Confidence is from 0 to 1, and means the same for any store and any text.
	Confidence float64
	// Words are the few of the text, as typed, that carried the match.
	Words []string
	// Evidence is what the confidence of the best page comes from. The others have none.
	Evidence Evidence

	text  *Text
	score float64
}

// Judge gives the best first. Pages that score the same stay in their order.
func (r *Recall) Judge(candidates []Candidate) []Verdict {
	if len(candidates) == 0 {
		return nil
	}
	verdicts := make([]Verdict, len(candidates))
	for i, c := range candidates {
		score := r.Scores[c.ID] * math.Exp(titleBonus*r.titleCoverage(c.Page))
		verdicts[i] = Verdict{ID: c.ID, Words: reasons(r.shared(c.ID)), text: c.Page, score: score}
	}
	slices.SortStableFunc(verdicts, func(a, b Verdict) int { return cmp.Compare(b.score, a.score) })

	best := &verdicts[0]
	shared, norm := r.shared(best.ID), normOf(best.text)
	best.Evidence = r.evidence(shared, norm, anywhere)
	logOdds := max(best.Evidence.LogOdds(),
		r.evidence(shared, norm, opening).LogOdds()-partHandicap, r.evidence(shared, norm, closing).LogOdds()-partHandicap)
	if isCoincidence(shared) {
		logOdds = min(logOdds, -1)
	}
	for i := range verdicts {
		own, share := logOdds, verdicts[i].score/best.score
		if i > 0 {
			own = min(logOdds+math.Log(share), runnerUpSlope*math.Log(share/runnerUpShare))
		}
		verdicts[i].Confidence = 1 / (1 + math.Exp(-own))
	}
	return verdicts
}

// sharedTerm is a term that both the text and a page have.
type sharedTerm struct {
	*consulted
	posting Posting
	score   float64
}

// shared gives the strongest first.
func (r *Recall) shared(id ID) []sharedTerm {
	var found []sharedTerm
	for i := range r.telling {
		t := &r.telling[i]
		if at := slices.IndexFunc(t.postings, func(p Posting) bool { return p.Page == id }); at >= 0 {
			found = append(found, sharedTerm{t, t.postings[at], t.score(t.postings[at])})
		}
	}
	slices.SortStableFunc(found, func(a, b sharedTerm) int { return cmp.Compare(b.score, a.score) })
	return found
}

// isCoincidence reports that a page has just one word of the text, and one that people
// use for other things too, such as "money". In a small store, that could be enough to pass.
func isCoincidence(shared []sharedTerm) bool {
	const everydayRarity = 7
	return len(shared) == 1 && shared[0].rarity < everydayRarity
}

// reasons names a compound in place of its parts.
func reasons(shared []sharedTerm) []string {
	var words []string
	for _, s := range shared {
		word := s.typed
		for _, whole := range shared {
			if whole.compound && len(whole.typed) > len(word) && strings.Contains(whole.typed, word) {
				word = whole.typed
			}
		}
		if word = markdown.Shorten(word, longestReason); len(words) < maxReasons && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// titleCoverage is the share of a page's title that the text has, by rarity.
func (r *Recall) titleCoverage(p *Text) float64 {
	const longest, prior = 400, 5
	title := titleOf(p)
	said, all := 0.0, 0.0
	for _, t := range tally(title[:min(len(title), longest)], len(title)) {
		if !t.compound && t.rarity > minRarity {
			if all += t.rarity; r.said[t.text] {
				said += t.rarity
			}
		}
	}
	return said / (all + prior)
}

func titleOf(p *Text) string {
	return p.Abstract + " " + strings.Join(p.Tags, " ") + " " + strings.ReplaceAll(p.Name, "-", " ")
}
