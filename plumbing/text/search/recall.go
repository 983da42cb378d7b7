package search

import (
	"math"
	"strings"
)

const (
	// These bound the work of one recall, whatever the size of the store.
	postingsBudget = 6000
	minPostings    = 40 // for each term, even when the budget is spent

	// What is known from outside counts as so many pages of the store.
	outsidePages = 20
	// outsideShare is how much of a term's weight stays its rarity outside, however large the store.
	outsideShare = 0.25

	recallSaturation = 1.6
	recallLengthBias = 0.7
	// usualWords stands in for the mean length, so that a score does not depend on the other pages.
	usualWords = 150

	// What a term's place adds to its frequency.
	titleBoost   = 2.5
	headingBoost = 0.5
	anchorBoost  = 1
)

// BoundedIndex is what recall needs of an index of documents.
type BoundedIndex interface {
	// Size is the number of pages, and the sum of their lengths in words.
	Size() (pages, words int64)
	// Postings gives the pages that have a key from first to last, and stops at limit of them.
	Postings(first, last string, limit int) ([]Posting, error)
}

// Posting says that a page has a key.
type Posting struct {
	Page ID
	Key  string
}

// Recall is one cue's view of an index. [Cue.Consult] scores the pages, and
// [Recall.Judge] says how sure it is of the best few.
type Recall struct {
	// Scores has every page that has a telling term.
	Scores map[ID]float64

	pages, words float64
	telling      []consulted
	said         map[string]bool // every term of the text
}

// consulted is a term of the text, with what the index has of it.
type consulted struct {
	cueTerm
	weight   float64 // its emphasis, times its rarity inside and outside the store
	known    bool    // some page has it
	postings []Posting
}

// Consult looks up the cue's most telling terms.
func (c Cue) Consult(index BoundedIndex) (*Recall, error) {
	pages, words := index.Size()
	found := c.terms
	if c.Empty() {
		found = nil
	}
	r := &Recall{Scores: map[ID]float64{}, pages: float64(pages), words: float64(words), said: make(map[string]bool, len(found))}
	for _, term := range found {
		r.said[term.text] = true
	}
	found = found[:min(len(found), maxCueTerms)]
	budget := postingsBudget
	for i, term := range found {
		// Most terms are rare, so each may take more than its share of what is left.
		limit := max(minPostings, 3*budget/(len(found)-i+2))
		postings, err := index.Postings(term.text+"_", term.text+"_~", limit+1)
		if err != nil {
			return nil, err
		}
		budget -= len(postings)
		next := consulted{cueTerm: term, known: len(postings) > 0}
		// A term that so many pages have would not tell them apart.
		if len(postings) <= limit {
			next.postings, next.weight = postings, term.emphasis()*r.blendedRarity(term.rarity, len(postings))
		}
		for _, p := range next.postings {
			r.Scores[p.Page] += next.score(p)
		}
		r.telling = append(r.telling, next)
	}
	return r, nil
}

// blendedRarity is the rarity outside for a store of one page, and moves towards
// the store's own as it grows. The page that is being scored is not counted.
func (r *Recall) blendedRarity(outside float64, having int) float64 {
	share := (float64(max(having-1, 0)) + outsidePages*math.Exp(-outside)) / (max(r.pages-1, 0) + outsidePages)
	return outsideShare*outside + (1-outsideShare)*min(-math.Log(share), MaxRarity)
}

// score is BM25F's, scaled so that it never passes the term's weight.
func (t *consulted) score(p Posting) float64 {
	in, count := p.decode()
	frequency := count / (1 - recallLengthBias + recallLengthBias*float64(Length(p.Page).Words())/usualWords)
	switch {
	case t.isTitle(in):
		frequency += titleBoost
	case in&inMetadata != 0:
		frequency += anchorBoost
	case in&inHeading != 0:
		frequency += headingBoost
	}
	return t.weight * frequency / (frequency + recallSaturation)
}

// isTitle reports whether a page is about the term. A path or symbol that it is
// anchored to says so as plainly as its summary does.
func (t *consulted) isTitle(in fields) bool {
	return in&(inSlug|inSummary|inTags) != 0 || t.compound && in&inMetadata != 0
}

func (p Posting) decode() (in fields, count float64) {
	_, count = decodeKey(p.Key)
	return fields(strings.IndexByte(digits, p.Key[len(p.Key)-2])), count
}
