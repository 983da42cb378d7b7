package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestCuePlaces(t *testing.T) {
	cue := NewCue("Please look at this:\nkerning is off\n  at /Users/ann/secretproject/src/fonts/shaper.rs\n<!-- ligature -->\nis it the glyph?")
	got := map[string]places{}
	for _, term := range cue.terms {
		got[term.typed] = term.places
	}
	for typed, want := range map[string]places{
		"kerning": anywhere | opening, "src/fonts/shaper.rs": anywhere, "glyph": anywhere | closing, "secretproject": 0, "ligature": 0, "is": 0,
	} {
		if got[typed] != want {
			t.Errorf("%q is in %03b, want %03b", typed, got[typed], want)
		}
	}
}

// crowdedIndex has every term in each of its pages.
type crowdedIndex struct {
	asked []string
	read  int
}

func (*crowdedIndex) Size() (pages, words int64) { return 100_000, 50_000_000 }

func (x *crowdedIndex) Postings(first, _ string, limit int) ([]Posting, error) {
	x.asked, x.read = append(x.asked, first), x.read+limit
	return slices.Repeat([]Posting{{Key: first + "01"}}, limit), nil
}

func TestConsultDoesBoundedWork(t *testing.T) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, "the test of w%dx ", i)
	}
	var index crowdedIndex
	recall, err := NewCue(text.String()).Consult(&index)
	if err != nil {
		t.Fatal(err)
	}
	if len(index.asked) != maxCueTerms || slices.Contains(index.asked, "test_") || index.read > 2*postingsBudget {
		t.Errorf("it read %d postings of %q", index.read, index.asked)
	}
	if len(recall.Scores) > 0 {
		t.Errorf("terms that every page has gave scores: %v", recall.Scores)
	}
}
