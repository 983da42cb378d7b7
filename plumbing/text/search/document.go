// Package search cuts text into terms ([Scan], [Normalize]), and decides how well
// a page answers a query, in two steps. [Ranking] scores every page by BM25F, from
// the keys that [Indexer] made of it. [Ranking.Refine] then reads the best few, for
// their best passage and for words that stand together. For a prompt, where silence
// may be the right answer, start at [NewCue]. The package does no I/O.
package search

import (
	"encoding/hex"
	"math"
	"slices"

	"gitctx/plumbing/text/markdown"
)

// KeyCharacters are the ASCII characters in keys, besides letters and digits.
const KeyCharacters = "_."

// fields is the set of places, other than running text, where a page has a term.
type fields uint8

const (
	inSlug fields = 1 << iota
	inSummary
	inTags
	inHeading
	inMetadata
)

const digits = "0123456789abcdefghijklmnopqrstuv"

// countSteps are the counts that a key can tell apart. BM25 saturates, so high
// ones may be coarse.
var countSteps = [...]int32{0, 1, 2, 3, 4, 5, 7, 9, 12, 16, 22, 30, 45, 70, 120, 250, 600}

// Length is the number of words in a page, on a logarithmic scale.
type Length uint8

const lengthSteps = 18 // for each factor of e

func lengthOf(words int) Length {
	return Length(min(math.Round(math.Log(float64(max(words, 1)))*lengthSteps), math.MaxUint8))
}

// Words is the length to within 3%.
func (l Length) Words() int64 { return int64(math.Round(math.Exp(float64(l) / lengthSteps))) }

// Text is anything that can be searched. Only Summary is also running text.
type Text struct {
	Name, Summary, Abstract, Body string
	Tags, Metadata                []string
}

// Document is a page as an index takes it.
type Document struct {
	// Keys are separated by spaces. There is one for each distinct term, made of
	// the term, "_", its fields and its count, so an index has only to say which
	// pages have a key: it needs no positions and no lookup for each page.
	Keys   string
	Length Length
}

// TagKey is the key of the pages that have a tag.
func TagKey(tag string) string { return "_tag_" + hex.EncodeToString([]byte(tag)) }

func slugKey(slug string) string { return "_slug_" + Fold(slug) }

// Indexer makes documents. The zero value is ready. It is for one goroutine.
type Indexer struct {
	vocabulary Vocabulary
	usage      []usage // by term number
	used       []int32
	keys       []byte
}

type usage struct {
	fields fields
	count  int32
}

// Document describes a page. comments are not served, so they are not found either.
func (x *Indexer) Document(p *Text) Document {
	x.vocabulary.Trim()
	body := markdown.StripComments(p.Body)
	words := x.add(body, usage{count: 1}) + x.add(p.Summary, usage{count: 1})
	x.add(p.Name, usage{fields: inSlug})
	x.add(p.Abstract, usage{fields: inSummary})
	for _, section := range markdown.Sections(body) {
		x.add(section.Heading, usage{fields: inHeading})
	}
	for _, text := range p.Metadata {
		x.add(text, usage{fields: inMetadata})
	}
	keys := append(x.keys[:0], slugKey(p.Name)...)
	for _, tag := range p.Tags {
		x.add(tag, usage{fields: inTags})
		keys = append(append(keys, ' '), TagKey(tag)...)
	}
	for _, number := range x.used {
		u := x.usage[number]
		step, exact := slices.BinarySearch(countSteps[:], u.count)
		if !exact {
			step--
		}
		if term := x.vocabulary.Term(number); term != "" {
			keys = append(append(append(keys, ' '), term...), '_', digits[u.fields], digits[step])
		}
		x.usage[number] = usage{}
	}
	x.keys, x.used = keys, x.used[:0]
	return Document{Keys: string(keys), Length: lengthOf(words)}
}

func (x *Indexer) add(text string, each usage) (words int) {
	Scan(text, func(t Token) {
		number := x.vocabulary.Number(text[t.Start:t.End])
		if int(number) == len(x.usage) {
			x.usage = append(x.usage, usage{})
		}
		u := &x.usage[number]
		if *u == (usage{}) {
			x.used = append(x.used, number)
		}
		u.fields |= each.fields
		u.count += each.count
		if t.Kind == Word {
			words++
		}
	})
	return words
}
