package search

import "strings"

// Vocabulary numbers terms, and normalizes each spelling only once. The zero
// value is ready. It is for one goroutine.
type Vocabulary struct {
	bySpelling map[string]int32
	byTerm     map[string]int32
	terms      []string
}

// Number gives the number of the term for a token's text. Numbers count from 0.
func (v *Vocabulary) Number(token string) int32 {
	if number, ok := v.bySpelling[token]; ok {
		return number
	}
	if v.bySpelling == nil {
		v.bySpelling, v.byTerm = map[string]int32{}, map[string]int32{}
	}
	term := Normalize(token)
	number, ok := v.byTerm[term]
	if !ok {
		number = int32(len(v.terms))
		v.byTerm[term] = number
		v.terms = append(v.terms, term)
	}
	if len(token) <= maxLength {
		v.bySpelling[strings.Clone(token)] = number
	}
	return number
}

// Term is the reverse of [Vocabulary.Number].
func (v *Vocabulary) Term(number int32) string { return v.terms[number] }

// Trim bounds memory. Call it between texts: earlier numbers may lose their meaning.
func (v *Vocabulary) Trim() {
	if len(v.bySpelling) > 150_000 {
		*v = Vocabulary{}
	}
}
