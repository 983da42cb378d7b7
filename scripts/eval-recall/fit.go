package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/text/search"
)

// costs weigh the kinds of prompt against each other. A page of the same project
// may help even if nobody cited it, so giving one costs little.
var costs = [kinds]float64{answered: 1, takenOut: 0.25, foreign: 1.5, smallTalk: 1.5}

// allowedFalse is the share of other projects' tasks that the fit lets through, of those that share a word with the store.
const allowedFalse = 0.024

type example struct {
	evidence search.Evidence
	kind     kind
}

// tune plays the tuning half in process.
func tune(trials []trial) error {
	var outcomes []outcome
	var examples []example
	for _, t := range trials {
		index, baseline := newMemoryIndex(t.pages), newBaseline(t.pages)
		for _, asked := range t.prompts {
			if asked.half != tuning {
				continue
			}
			verdicts, err := index.judge(asked.text)
			if err != nil {
				return err
			}
			o := outcome{set: t.set, size: t.size, prompt: asked, baseline: baseline.best(asked.text)}
			var best []page.Slug
			for _, v := range verdicts[:min(len(verdicts), mostGiven)] {
				if best = append(best, index.pages[v.ID].Slug); v.Confidence >= search.Threshold {
					o.given = append(o.given, index.pages[v.ID].Slug)
				}
			}
			// Where the ranking missed, no confidence is right.
			if outcomes = append(outcomes, o); o.counts(best) {
				examples = append(examples, example{verdicts[0].Evidence, o.kind})
			}
		}
	}
	report("Tuning half, with the weights as they are", outcomes, tuning, bestThreshold(outcomes))
	fmt.Printf("\nThe weights that fit it: %.2f\n", fit(examples))
	return nil
}

// fit weighs the clues by logistic regression. Then it sets the weights of the
// sizes by quantile regression, so that other projects' tasks pass as seldom at any size.
func fit(examples []example) (weights search.Evidence) {
	descend(&weights, 0, examples, func(e example, logOdds float64) float64 {
		if e.kind == answered {
			return costs[e.kind] * logistic(-logOdds)
		}
		return -costs[e.kind] * logistic(logOdds)
	})
	others := slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.kind != foreign })
	descend(&weights, search.FirstSetting, others, func(_ example, logOdds float64) float64 {
		const sharpness = 10
		return allowedFalse - logistic(sharpness*logOdds)
	})
	return weights
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// descend is gradient descent with momentum, on the weights from first on.
// Pull says how much an example wants its log odds raised.
func descend(weights *search.Evidence, first int, examples []example, pull func(e example, logOdds float64) float64) {
	const steps, stepSize, momentum = 2000, 0.2, 0.97
	var velocity search.Evidence
	for range steps {
		for _, e := range examples {
			logOdds := 0.0
			for i, clue := range e.evidence {
				logOdds += weights[i] * clue
			}
			step := stepSize * pull(e, logOdds) / float64(len(examples))
			for i, clue := range e.evidence {
				velocity[i] += step * clue
			}
		}
		for i := first; i < len(weights); i++ {
			weights[i] += velocity[i]
			velocity[i] *= momentum
		}
	}
}

// memoryIndex implements [search.BoundedIndex].
type memoryIndex struct {
	pages    map[search.ID]*page.Page
	words    int64
	postings map[string][]search.Posting // by the key up to its last "_"
}

func newMemoryIndex(pages []page.Page) *memoryIndex {
	x := &memoryIndex{pages: map[search.ID]*page.Page{}, postings: map[string][]search.Posting{}}
	var indexer search.Indexer
	for i := range pages {
		document := indexer.Document(catalog.TextOf(&pages[i]))
		id := search.ID(i)<<8 | search.ID(document.Length)
		x.pages[id], x.words = &pages[i], x.words+document.Length.Words()
		for key := range strings.FieldsSeq(document.Keys) {
			term := key[:strings.LastIndex(key, "_")+1]
			x.postings[term] = append(x.postings[term], search.Posting{Page: id, Key: key})
		}
	}
	return x
}

func (x *memoryIndex) Size() (pages, words int64) { return int64(len(x.pages)), x.words }

func (x *memoryIndex) Postings(first, _ string, limit int) ([]search.Posting, error) {
	return x.postings[first][:min(len(x.postings[first]), limit)], nil
}

func (x *memoryIndex) judge(text string) ([]search.Verdict, error) {
	recall, err := search.NewCue(text).Consult(x)
	if err != nil {
		return nil, err
	}
	ids := slices.SortedFunc(maps.Keys(recall.Scores), func(a, b search.ID) int {
		return cmp.Or(cmp.Compare(recall.Scores[b], recall.Scores[a]), cmp.Compare(x.pages[a].Slug, x.pages[b].Slug))
	})
	var shortlist []search.Candidate
	for _, id := range ids[:min(len(ids), search.Shortlist)] {
		shortlist = append(shortlist, search.Candidate{ID: id, Page: catalog.TextOf(x.pages[id])})
	}
	return recall.Judge(shortlist), nil
}
