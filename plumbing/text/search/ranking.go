package search

import (
	"math"
	"strings"
	"unicode"
)

// BM25F's parameters. Run `make eval` after changing any number in this package.
const (
	saturation = 1.8 // k1
	lengthBias = 0.9 // b
	// A long page has no longer a slug or summary, so those are diluted only so far.
	maxFieldDilution = 1.5
	// longerWordShare is what "configuration" counts for when the query has "config".
	longerWordShare = 0.3
	minPrefix       = 4
)

// fieldWeights is what each of the [fields] adds to a term's frequency.
var fieldWeights = [...]float64{3, 1, 2, 1, 1}

// What is matched exactly outranks any sum of term scores.
const (
	exactIdentifier = 1e4
	exactSlug       = 1e5
)

// ID names a page in an index. Its lowest byte is the page's [Length].
type ID int64

// Index is what ranking needs of an index of documents.
type Index interface {
	// Size is the number of pages, and the sum of their lengths in words.
	Size() (pages, words int64)
	// Lookup visits each key from first to last, with the pages that have it.
	Lookup(first, last string, visit func(key string, pages []ID)) error
}

// Ranking is one query's view of an index.
type Ranking struct {
	// Scores has every page that matches.
	Scores map[ID]float64

	query            query
	pages, meanWords float64
	dilution         [math.MaxUint8 + 1]float64 // by Length
	frequencies      map[ID]float64             // of the term in hand

	vocabulary Vocabulary
	indexes    []int // by term number: the index in query.terms, or -1
}

// Rank scores all pages by BM25F. If the text is unfinished, its last word may
// be the start of any other.
func Rank(index Index, text string, unfinished bool) (*Ranking, error) {
	pages, words := index.Size()
	r := &Ranking{
		Scores: map[ID]float64{}, frequencies: map[ID]float64{}, query: parseQuery(text),
		pages: float64(pages), meanWords: float64(max(words, 1)) / float64(max(pages, 1)),
	}
	for length := range r.dilution {
		r.dilution[length] = 1 - lengthBias + lengthBias*float64(Length(length).Words())/r.meanWords
	}
	if typed := r.query.words; unfinished && len(typed) > 0 {
		r.query.terms[typed[len(typed)-1]].partial = true
	}
	for i := range r.query.terms {
		if err := r.addTerm(index, &r.query.terms[i], i == r.query.identifier); err != nil {
			return nil, err
		}
	}
	key := slugKey(r.query.name)
	return r, index.Lookup(key, key, func(_ string, ids []ID) {
		for _, id := range ids {
			r.Scores[id] += exactSlug
		}
	})
}

func (r *Ranking) addTerm(index Index, term *queryTerm, isWholeQuery bool) error {
	exact, err := r.gather(index, term, isWholeQuery)
	// What has been typed may be longer than its stem: subscripti, subscript.
	for cut := 0; err == nil && term.partial && len(r.frequencies) == 0 && cut < 3 && len(term.text) >= minPrefix; cut++ {
		term.text = term.text[:len(term.text)-1]
		exact, err = r.gather(index, term, false)
	}
	term.partial = term.partial || exact == 0 && len(term.text) >= minPrefix

	// A word that pages repeat or put in their titles names a topic; one that
	// turns up once here and there is incidental, however rare it is. The sum is
	// of integers, so that it does not depend on the order of the map.
	const prior, precision = 3, 1 << 20
	var sum int64
	for id, frequency := range r.frequencies {
		r.frequencies[id] = saturate(frequency, saturation)
		sum += int64(r.frequencies[id] * precision)
	}
	topicality := (float64(sum)/precision + prior) / float64(len(r.frequencies)+prior)
	having := float64(exact+len(r.frequencies)) / 2
	term.weight *= topicality * math.Log(1+(r.pages-having+0.5)/(having+0.5))
	for id, frequency := range r.frequencies {
		r.Scores[id] += term.weight * frequency
	}
	return err
}

// gather fills r.frequencies, and counts the pages that have the very term.
func (r *Ranking) gather(index Index, term *queryTerm, isWholeQuery bool) (exact int, err error) {
	clear(r.frequencies)
	own := term.text + "_"
	first, last := own, own+"~"
	if len(term.text) >= minPrefix || term.partial && len(term.text) > 1 {
		first, last = term.text, term.text+string(unicode.MaxRune)
	}
	err = index.Lookup(first, last, func(key string, ids []ID) {
		share, isOwn := longerWordShare, strings.HasPrefix(key, own)
		if isOwn {
			share, exact = 1, exact+len(ids)
		}
		prominence, count := decodeKey(key)
		for _, id := range ids {
			dilution := r.dilution[Length(id)]
			r.frequencies[id] = max(r.frequencies[id], share*(prominence/min(dilution, maxFieldDilution)+count/dilution))
			if isOwn && isWholeQuery {
				r.Scores[id] += exactIdentifier
			}
		}
	})
	return exact, err
}

// saturate is BM25's diminishing return on a frequency; 1 gives 1.
func saturate(frequency, k float64) float64 { return frequency * (k + 1) / (frequency + k) }

// decodeKey gives what a term's fields add to its frequency, and its count in running text.
func decodeKey(key string) (prominence, count float64) {
	in := fields(strings.IndexByte(digits, key[len(key)-2]))
	for bit, weight := range fieldWeights {
		if in&(1<<bit) != 0 {
			prominence += weight
		}
	}
	step := strings.IndexByte(digits[:len(countSteps)], key[len(key)-1])
	return prominence, float64(countSteps[max(step, 0)])
}
