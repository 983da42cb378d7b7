package main

import (
	"cmp"
	"math"
	"slices"

	"gitctx/plumbing/page"
	"gitctx/plumbing/text/search"
)

const mostGiven = 3

// baseline is plain BM25, with Lucene's parameters, over stemmed words without stop words.
type baseline struct {
	vocabulary search.Vocabulary
	pages      []page.Page
	lengths    []float64
	meanLength float64
	counts     map[int32]map[int]float64 // by term, then by page
}

type scored struct {
	slug  page.Slug
	score float64
}

func newBaseline(pages []page.Page) *baseline {
	b := &baseline{pages: pages, counts: map[int32]map[int]float64{}}
	for i, p := range pages {
		words := b.words(string(p.Slug) + " " + p.Summary + " " + p.Body)
		for _, term := range words {
			if b.counts[term] == nil {
				b.counts[term] = map[int]float64{}
			}
			b.counts[term][i]++
		}
		b.lengths, b.meanLength = append(b.lengths, float64(len(words))), b.meanLength+float64(len(words))/float64(len(pages))
	}
	return b
}

func (b *baseline) words(text string) (found []int32) {
	search.Scan(text, func(t search.Token) {
		if word := text[t.Start:t.End]; t.Kind == search.Word && !search.IsCommon(word) {
			found = append(found, b.vocabulary.Number(word))
		}
	})
	return found
}

func (b *baseline) best(text string) []scored {
	const k1, lengthBias = 1.2, 0.75
	scores := make([]scored, len(b.pages))
	for _, term := range slices.Compact(slices.Sorted(slices.Values(b.words(text)))) {
		having := float64(len(b.counts[term]))
		idf := math.Log(1 + (float64(len(b.pages))-having+0.5)/(having+0.5))
		for i, count := range b.counts[term] {
			scores[i].slug = b.pages[i].Slug
			scores[i].score += idf * count * (k1 + 1) / (count + k1*(1-lengthBias+lengthBias*b.lengths[i]/b.meanLength))
		}
	}
	scores = slices.DeleteFunc(scores, func(s scored) bool { return s.score == 0 })
	slices.SortStableFunc(scores, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	return slices.Clone(scores[:min(len(scores), mostGiven)])
}

// bestThreshold is the one that, on the tuning half, most raises the rate of
// helpful pages over the rate of answers to foreign tasks and small talk.
func bestThreshold(outcomes []outcome) (best float64) {
	bestGain := math.Inf(-1)
	for threshold := 0.5; threshold < 500; threshold *= 1.1 {
		var right, wrong rate
		for _, o := range outcomes {
			if o.half == tuning && o.kind == answered {
				right.add(o.counts(o.givenByBaseline(threshold)))
			} else if o.half == tuning && o.kind != takenOut {
				wrong.add(o.counts(o.givenByBaseline(threshold)))
			}
		}
		if gain := right.percent() - wrong.percent(); gain > bestGain {
			best, bestGain = threshold, gain
		}
	}
	return best
}
