package relevance

import (
	"math"
	"strings"

	"gitctx/plumbing/terms"
)

var T = struct {
	K1, B, Slug, Summary, Tags, Heading, Meta, Compound, Passage, Window, PK, Phrase, Near, NearD, Literal, Prefix, PrefixMin, Abbr, Cover, IdfPow float64
}{1.2, 0.75, 3, 1.5, 2, 1, 1, 0.5, 0.5, 60, 0.8, 0.2, 0.1, 6, 0.1, 0, 4, 0, 0, 1}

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

	query      query
	vocabulary terms.Vocabulary
	indexes    []int // by term number: the index in query.terms, or -1
}

// Rank scores all pages by BM25F. A word that no page has is taken as the start
// of longer ones; so is the last word, if the query is unfinished.
func Rank(index Index, text string, unfinished bool) (*Ranking, error) {
	r := &Ranking{query: parseQuery(text), Scores: map[ID]float64{}}
	pages, words := index.Size()
	var dilution [256]float64
	for length := range dilution {
		dilution[length] = 1 - T.B + T.B*float64(Length(length).Words()*pages)/float64(max(words, 1))
	}
	frequencies := map[ID]float64{}
	share := 1.0
	count := func(key string, ids []ID) {
		prominence, count := decodeKey(key)
		for _, id := range ids {
			frequencies[id] = max(frequencies[id], share*(prominence+count/dilution[uint8(id)]))
		}
	}
	for i := range r.query.terms {
		term := &r.query.terms[i]
		clear(frequencies)
		share = 1
		if err := index.Lookup(term.text+"_", term.text+"_~", count); err != nil {
			return nil, err
		}
		having := float64(len(frequencies))
		isLast := unfinished && len(r.query.words) > 0 && i == r.query.words[len(r.query.words)-1]
		if term.partial = len(term.text) >= 2 && isLast || len(term.text) >= 4 && len(frequencies) == 0; term.partial {
			share = 0.5
			if err := index.Lookup(term.text, term.text+"\U0010FFFF", count); err != nil {
				return nil, err
			}
			having = float64(len(frequencies))
		} else if T.Prefix > 0 && len(term.text) >= int(T.PrefixMin) {
			share = T.Prefix
			index.Lookup(term.text, term.text+"\U0010FFFF", count)
			having = (having + float64(len(frequencies))) / 2
		}
		if T.Abbr > 0 && term.kind == terms.Word {
			share = T.Abbr
			for n := 3; n < len(term.text)-1 && n < 6; n++ {
				index.Lookup(term.text[:n]+"_", term.text[:n]+"_~", count)
			}
		}
		term.weight *= math.Pow(math.Log(1+(float64(pages)-having+0.5)/(having+0.5)), T.IdfPow)
		for id, frequency := range frequencies {
			r.Scores[id] += term.weight * saturate(frequency, T.K1)
			if i == r.query.identifier && !term.partial {
				r.Scores[id] += exactIdentifier
			}
		}
	}
	key := slugKey(r.query.name)
	return r, index.Lookup(key, key, func(_ string, ids []ID) {
		for _, id := range ids {
			r.Scores[id] += exactSlug
		}
	})
}

// saturate is BM25's diminishing return on a frequency; 1 gives 1.
func saturate(frequency, k float64) float64 { return frequency * (k + 1) / (frequency + k) }

// decodeKey gives what a term's fields add to its frequency, and its count in
// running text. Only the count is diluted by a page's length.
func decodeKey(key string) (prominence, count float64) {
	in := fields(strings.IndexByte(digits, key[len(key)-2]))
	for bit, weight := range [...]float64{T.Slug, T.Summary, T.Tags, T.Heading, T.Meta} {
		if in&(1<<bit) != 0 {
			prominence += weight
		}
	}
	step := strings.IndexByte(digits[:len(countSteps)], key[len(key)-1])
	return prominence, float64(countSteps[max(step, 0)])
}
