package catalog

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"

	"gitctx/plumbing/page"
	"gitctx/plumbing/text/search"
)

const (
	maxSimilar  = 3
	sketchSlots = 24
	sketchBytes = 8 << 10 // how much of a body is sketched
)

// hashes is a sequence of 16-bit hashes.
type hashes string

func (h hashes) len() int        { return len(h) / 2 }
func (h hashes) at(i int) uint16 { return uint16(h[2*i]) | uint16(h[2*i+1])<<8 }

// termHashes is the set of telling words in text.
func termHashes(text string, vocabulary *search.Vocabulary) hashes {
	var set []uint16
	search.Scan(text, func(t search.Token) {
		if word := text[t.Start:t.End]; t.Kind != search.Compound && !search.IsCommon(word) {
			set = append(set, uint16(hashText(vocabulary.Term(vocabulary.Number(word)))))
		}
	})
	slices.Sort(set)
	return packHashes(slices.Compact(set))
}

// sketch is a MinHash of the word pairs in text: two texts agree in about the
// share of slots that they have pairs in common. A very short text has none.
func sketch(text string) hashes {
	text = text[:min(len(text), sketchBytes)]
	var least [sketchSlots]uint16
	var previous uint32
	words := 0
	search.Scan(text, func(t search.Token) {
		word := hashText(text[t.Start:t.End])
		pair := (previous*31 + word) * 2654435761
		slot := &least[pair>>16%sketchSlots]
		if value := uint16(pair>>3) | 1; *slot == 0 || value < *slot {
			*slot = value
		}
		previous = word
		words++
	})
	if words < sketchSlots {
		return ""
	}
	return packHashes(least[:])
}

func packHashes(values []uint16) hashes {
	packed := make([]byte, 0, 2*len(values))
	for _, value := range values {
		packed = binary.LittleEndian.AppendUint16(packed, value)
	}
	return hashes(packed)
}

// overlap is the Dice coefficient of two sorted sets, and how many they share.
func overlap(a, b hashes, weight func(uint16) float64) (share float64, count int) {
	var shared, all float64
	for i, j := 0, 0; i < a.len() || j < b.len(); {
		switch {
		case j == b.len() || i < a.len() && a.at(i) < b.at(j):
			all += weight(a.at(i))
			i++
		case i == a.len() || b.at(j) < a.at(i):
			all += weight(b.at(j))
			j++
		default:
			shared += 2 * weight(a.at(i))
			count, i, j = count+1, i+1, j+1
		}
	}
	if count == 0 {
		return 0, 0
	}
	return shared / (shared + all), count
}

func agreement(a, b hashes) float64 {
	same, filled := 0, 0
	for i := range min(a.len(), b.len()) {
		if a.at(i)|b.at(i) != 0 {
			filled++
			if a.at(i) == b.at(i) {
				same++
			}
		}
	}
	return float64(same) / float64(max(filled, 1))
}

// Similar gives the few pages that p may duplicate, the closest first: those
// with the same words in the slug, with the same topic in slug and summary, or
// with much the same body. It does not need the full-text index.
func (c *Catalog) Similar(ctx context.Context, p *page.Page) ([]Entry, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	mine := newRecord(p.Ref, loaded{page: p}, 0, new(search.Vocabulary))
	var inMine [1 << 16]bool
	for i := range mine.topic.len() {
		inMine[mine.topic.at(i)] = true
	}
	var (
		frequency  = make([]int32, 1<<16)
		pages      float64
		candidates []record
	)
	for r := range v.pages() {
		// A source is meant to resemble the pages that it explains.
		if r.ref() == p.Ref || (r.ref().Type == page.Source) != (p.Type == page.Source) {
			continue
		}
		shared := 0
		for i := range r.topic.len() {
			if frequency[r.topic.at(i)]++; inMine[r.topic.at(i)] {
				shared++
			}
		}
		if pages++; r.name == mine.name || 3*shared >= min(mine.topic.len(), r.topic.len()) || agreement(r.sketch, mine.sketch) >= 0.5 {
			candidates = append(candidates, *r)
		}
	}
	rarity := func(term uint16) float64 { return math.Log(1 + (pages+1)/float64(frequency[term]+1)) }

	type match struct {
		record   *record
		likeness float64
	}
	var matches []match
	for i := range candidates {
		r := &candidates[i]
		if likeness := mine.likeness(r, rarity); likeness > 0 && len(v.successors()[r.ref()]) == 0 {
			matches = append(matches, match{r, likeness})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.likeness, a.likeness) })
	var entries []Entry
	for _, m := range matches[:min(len(matches), maxSimilar)] {
		entries = append(entries, m.record.entry(nil))
	}
	return entries, nil
}

// likeness is 0 for pages that are not alike enough to mention.
func (r *record) likeness(other *record, rarity func(uint16) float64) float64 {
	name, _ := overlap(r.name, other.name, rarity)
	topic, shared := overlap(r.topic, other.topic, rarity)
	body := agreement(r.sketch, other.sketch)
	if name >= 0.85 || topic >= 0.5 && shared >= 3 || body >= 0.5 {
		return name + topic + body
	}
	return 0
}
