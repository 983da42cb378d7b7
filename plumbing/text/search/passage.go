package search

import (
	"slices"
	"strings"

	"gitctx/plumbing/text/markdown"
)

const (
	passageWords    = 60
	passageWeight   = 1.5
	shortPageWords  = 150
	localSaturation = 0.8 // within a passage, more of the terms beats more of one
	nearWords       = 6
	nearWeight      = 0.15
	phraseWeight    = 0.1
	literalWeight   = 0.5
)

// match is a place where a text has a term of the query.
type match struct {
	Token
	position int // in words
	term     int // index in query.terms
}

// Refine gives what to add to a page's score for the way that its text holds
// the query: its best passage, words that stand together, and exact spellings.
func (r *Ranking) Refine(p *Text) float64 {
	text := strings.Join(append(slices.Clip(p.Metadata), p.Name, p.Summary, markdown.StripComments(p.Body)), "\n")
	matches := r.matches(text)
	_, passage := r.bestPassage(matches, passageWords)
	// Where pages are short, the whole page is the passage, and it is scored already.
	score := passageWeight*max(0, 1-shortPageWords/r.meanWords)*passage + r.proximity(matches) + r.literalScore(text)
	if strings.EqualFold(p.Name, r.query.name) {
		score += exactSlug
	}
	return score
}

func (r *Ranking) matches(text string) []match {
	var found []match
	position := 0
	Scan(text, func(t Token) {
		if t.Kind == Word {
			position++
		}
		if term := r.termOf(text[t.Start:t.End]); term >= 0 {
			found = append(found, match{t, position, term})
		}
	})
	return found
}

// termOf gives the index of the query's term that a token stands for, or -1.
func (r *Ranking) termOf(token string) int {
	if !r.mayMatch(token) {
		return -1
	}
	number := int(r.vocabulary.Number(token))
	if number == len(r.indexes) {
		text := r.vocabulary.Term(int32(number))
		index := slices.IndexFunc(r.query.terms, func(t queryTerm) bool { return t.text == text })
		if index < 0 {
			index = slices.IndexFunc(r.query.terms, func(t queryTerm) bool { return t.partial && strings.HasPrefix(text, t.text) })
		}
		r.indexes = append(r.indexes, index)
	}
	return r.indexes[number]
}

// mayMatch spares most words the stemmer, which leaves their first two letters alone.
func (r *Ranking) mayMatch(token string) bool {
	if len(token) < 2 {
		return true
	}
	first, second := token[0]|0x20, token[1]|0x20
	if first-'a' >= 26 || second-'a' >= 26 {
		return true
	}
	for i := range r.query.terms {
		if text := r.query.terms[i].text; text[0] == first && len(text) > 1 && text[1] == second {
			return true
		}
	}
	return false
}

// bestPassage finds the matches within so many words that cover the query best.
func (r *Ranking) bestPassage(matches []match, words int) (best []match, bestScore float64) {
	counts := make([]float64, len(r.query.terms))
	score, first := 0.0, 0
	change := func(term int, by float64) {
		before := saturate(counts[term], localSaturation)
		counts[term] += by
		score += r.query.terms[term].weight * (saturate(counts[term], localSaturation) - before)
	}
	for last, m := range matches {
		for change(m.term, 1); m.position-matches[first].position >= words; first++ {
			change(matches[first].term, -1)
		}
		if score > bestScore+1e-9 {
			best, bestScore = matches[first:last+1], score
		}
	}
	return best, bestScore
}

// proximity rewards each pair of neighbours in the query that stand near each
// other in the text, and more so if they follow each other.
func (r *Ranking) proximity(matches []match) (score float64) {
	type pair [2]int
	var pairs []pair
	for i := 1; i < len(r.query.words) && len(pairs) < maxQueryTerms; i++ {
		if p := (pair{r.query.words[i-1], r.query.words[i]}); p[0] != p[1] && !slices.Contains(pairs, p) {
			pairs = append(pairs, p)
		}
	}
	var follows, near [maxQueryTerms][maxQueryTerms]float32
	for i, m := range matches {
		for j := i - 1; j >= 0 && m.position-matches[j].position <= nearWords; j-- {
			near[matches[j].term][m.term]++
			if m.position-matches[j].position == 1 {
				follows[matches[j].term][m.term]++
			}
		}
	}
	for _, p := range pairs {
		a, b := p[0], p[1]
		weight := (r.query.terms[a].weight + r.query.terms[b].weight) / 2
		score += weight * (phraseWeight*saturate(float64(follows[a][b]), localSaturation) + nearWeight*saturate(float64(near[a][b]+near[b][a]), localSaturation))
	}
	return score
}

// literalScore tells apart what folds to the same terms: C++ and C, résumé and resume.
func (r *Ranking) literalScore(text string) (score float64) {
	if len(r.query.literals) == 0 {
		return 0
	}
	text = strings.ToLower(text)
	for _, literal := range r.query.literals {
		if !containsWhole(text, literal) {
			continue
		}
		if strings.EqualFold(literal, r.query.name) {
			return exactIdentifier
		}
		score += literalWeight
	}
	return score
}

// containsWhole does not find v1.2.3 in v1.2.30.
func containsWhole(text, literal string) bool {
	isWordAt := func(i int) bool { return i >= 0 && i < len(text) && (text[i]-'a' < 26 || text[i]-'0' < 10) }
	for at := 0; ; at += len(literal) {
		offset := strings.Index(text[at:], literal)
		if offset < 0 {
			return false
		}
		if at += offset; !isWordAt(at-1) && !isWordAt(at+len(literal)) {
			return true
		}
	}
}
