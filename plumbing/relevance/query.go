package relevance

import (
	"path"
	"slices"
	"strings"

	"gitctx/plumbing/terms"
)

// Of a longer query, only the start is used.
const (
	maxQueryBytes = 4 << 10
	maxQueryTerms = 64
)

// compoundWeight is low because the words of a compound count as well.
const compoundWeight = 0.5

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
	var tokens, telling []terms.Token
	terms.Scan(text, func(t terms.Token) {
		if tokens = append(tokens, t); t.Kind != terms.Word || !isFiller(text[t.Start:t.End]) {
			telling = append(telling, t)
		}
	})
	if len(telling) > 0 {
		tokens = telling
	}
	pieces := strings.Fields(text)
	for _, t := range tokens {
		term := terms.Normalize(text[t.Start:t.End])
		i := slices.IndexFunc(q.terms, func(known queryTerm) bool { return known.text == term })
		if i < 0 {
			if term == "" || len(q.terms) == maxQueryTerms {
				continue
			}
			i, q.terms = len(q.terms), append(q.terms, queryTerm{text: term, weight: 1})
			if t.Kind == terms.Compound {
				q.terms[i].weight = compoundWeight
			}
		}
		if t.Kind == terms.Word {
			q.words = append(q.words, i)
		}
		if t.Kind == terms.Compound && len(pieces) == 1 {
			q.identifier = i
		}
	}
	for _, piece := range pieces[:min(len(pieces), maxQueryTerms)] {
		piece = strings.ToLower(strings.Trim(piece, surroundings))
		if folded := terms.Fold(piece); folded != "" && (folded != piece || q.identifier >= 0) && !strings.ContainsAny(piece, "'’") {
			q.literals = append(q.literals, piece)
		}
	}
	return q
}

// isFiller spares capitals, which may be a name: IT, WHO, OR.
func isFiller(word string) bool {
	return terms.IsCommon(word) && (len(word) == 1 || word != strings.ToUpper(word))
}
