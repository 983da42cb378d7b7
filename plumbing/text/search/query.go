package search

import (
	"path"
	"slices"
	"strings"
)

// Of a longer query, only the start is used.
const (
	maxQueryBytes = 4 << 10
	maxQueryTerms = 64
)

// These are low, because the separate words count as well.
const (
	compoundWeight = 0.5
	joinedWeight   = 0.3 // "work tree" as worktree
)

// queryTerm is one distinct term of a query.
type queryTerm struct {
	text    string
	weight  float64 // in the query; times its rarity, once that is known
	partial bool    // it stands for every term that starts with it
}

// query is plain text, taken apart. Nothing in it is syntax.
type query struct {
	terms []queryTerm
	words []int // the indexes in terms of its words, in order
	// name is the whole text, which may be a slug.
	name string
	// literals are its parts that are more than a word, in lower case: DEC-0054, C++.
	literals []string
	// identifier is the index in terms of the compound that is the whole query, or -1.
	identifier int
}

const surroundings = "\"'`“”‘’()[]{}<>,;:.!?*"

func parseQuery(text string) query {
	text = strings.TrimSpace(text[:min(len(text), maxQueryBytes)])
	q := query{name: strings.Trim(text, surroundings), identifier: -1}
	if stem, isFile := strings.CutSuffix(q.name, ".md"); isFile {
		q.name = path.Base(stem)
	}
	var tokens, telling []Token
	Scan(text, func(t Token) {
		if tokens = append(tokens, t); t.Kind != Word || !isFiller(text[t.Start:t.End]) {
			telling = append(telling, t)
		}
	})
	if len(telling) > 0 {
		tokens = telling
	}
	pieces := strings.Fields(text)
	for _, t := range tokens {
		switch word := text[t.Start:t.End]; t.Kind {
		case Word:
			if i := q.add(word, 1); i >= 0 {
				q.words = append(q.words, i)
			}
		case Pair:
			q.add(word, 1)
		case Compound:
			if i := q.add(word, compoundWeight); len(pieces) == 1 {
				q.identifier = i
			}
		}
	}
	for i, piece := range pieces[:min(len(pieces), maxQueryTerms)] {
		if i > 0 && !isFiller(pieces[i-1]) && !isFiller(piece) {
			q.add(pieces[i-1]+" "+piece, joinedWeight)
		}
		piece = strings.ToLower(strings.Trim(piece, surroundings))
		if folded := Fold(piece); folded != "" && (folded != piece || q.identifier >= 0) && !strings.ContainsAny(piece, "'’") {
			q.literals = append(q.literals, piece)
		}
	}
	return q
}

// add gives the index of a token's term, or -1 if it is not taken.
func (q *query) add(token string, weight float64) int {
	term := Normalize(token)
	i := slices.IndexFunc(q.terms, func(known queryTerm) bool { return known.text == term })
	if i < 0 && term != "" && len(q.terms) < maxQueryTerms {
		i, q.terms = len(q.terms), append(q.terms, queryTerm{text: term, weight: weight})
	}
	return i
}

// isFiller spares capitals, which may be a name: IT, WHO, OR.
func isFiller(word string) bool {
	return IsCommon(word) && (len(word) == 1 || word != strings.ToUpper(word))
}
