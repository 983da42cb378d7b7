package search

import (
	"math"

	"gitctx/plumbing/text/markdown"
)

// Evidence is what speaks for and against giving a page, by the constants below.
type Evidence [clues]float64

const (
	// likeness is the logarithm of the tf-idf cosine of text and page.
	likeness = iota
	// support is the logarithm of the page's score without its strongest term: one shared word is often chance.
	support
	// familiarity is the share of the text that the store has words for, less what any text of the store's size would have.
	familiarity
	// strangeness is the logarithm of the weight of the rare words that no page has, which mark another project's task.
	strangeness

	// chances is the logarithm of the number of pages: the best of many looks good by luck.
	chances
	// longChances is chances times how long the text is, from 0 to 1: luck does less for a long one.
	longChances
	constant
	clues

	// FirstSetting is the first clue that is about the sizes of the store and the text, and not about the match.
	FirstSetting = chances
)

// weights are a logistic model's, from `make eval-recall FLAGS=-fit`.
var weights = Evidence{likeness: 2.04, support: 0.96, familiarity: 2.88, strangeness: -0.55, chances: -0.51, longChances: 0.19, constant: 6.50}

// LogOdds is 0 at [Threshold].
func (e Evidence) LogOdds() (sum float64) {
	for i, clue := range e {
		sum += weights[i] * clue
	}
	return sum
}

// Text and page are padded with so much that matches nothing, or a few words
// would be wholly like any short page that has one of them.
const (
	squaresPadding = 30
	weightPadding  = 8
	pagePadding    = 150
	// rareFrom is the rarity above which a word is missed when no page has it.
	rareFrom = 4
	// A larger store has a word for nearly anything, and a long text gains no more.
	largeStore = 300
)

// evidence weighs a page by the terms of one part of the text.
func (r *Recall) evidence(shared []sharedTerm, pageNorm float64, part places) Evidence {
	var length, squares, all, familiar, strange float64
	for i := range r.telling {
		t := &r.telling[i]
		if t.places&part == 0 {
			continue
		}
		length += 1.0 / maxCueTerms
		weight, byChance := t.emphasis()*t.rarity, 1-math.Exp(-math.Exp(-t.rarity)*r.words/100)
		squares, all, familiar = squares+t.weight*t.weight, all+weight, familiar-weight*byChance
		if t.known {
			familiar += weight
		} else {
			strange += t.emphasis() * max(t.rarity-rareFrom, 0)
		}
	}
	var product, score, strongest float64
	for _, s := range shared {
		if s.places&part != 0 {
			in, count := s.posting.decode()
			inPage := s.cueTerm
			if inPage.count, inPage.places = max(int(count), 1), anywhere; s.isTitle(in) {
				inPage.places |= opening
			}
			product += s.weight * inPage.emphasis() * s.rarity
			score, strongest = score+s.score, max(strongest, s.score)
		}
	}
	return Evidence{
		likeness:    math.Log(min(product/math.Sqrt(squares+squaresPadding)/pageNorm, 1) + 0.01),
		support:     math.Log(score - strongest + 1),
		familiarity: familiar / (all + weightPadding),
		strangeness: math.Log(strange + 3),
		chances:     math.Log(max(r.pages, 1)),
		longChances: math.Log(min(max(r.pages, 1), largeStore)) * length,
		constant:    1,
	}
}

// normOf is the length of a page's tf-idf vector. Of a long page it is estimated from the start.
func normOf(p *Text) float64 {
	const longest = 8 << 10
	text := titleOf(p) + "\n" + markdown.StripComments(p.Body[:min(len(p.Body), longest)])
	squares := float64(pagePadding)
	for _, t := range tally(text, len(text)) {
		weight := t.emphasis() * t.rarity
		squares += weight * weight
	}
	// New words grow rarer as a text goes on.
	return math.Sqrt(squares * math.Pow(max(float64(len(p.Body))/longest, 1), 0.8))
}
