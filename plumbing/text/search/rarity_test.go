package search_test

import (
	"testing"

	"gitctx/plumbing/text/search"
)

func TestRarity(t *testing.T) {
	for _, pair := range [][2]string{
		{"the", "function"}, {"function", "retry"}, {"retry", "idempotent"}, {"idempotent", "zanzibarian"}, {"thanks", "invoice"}, {"nicht", "Rechnung"},
	} {
		if common, rare := search.Rarity(search.Normalize(pair[0])), search.Rarity(search.Normalize(pair[1])); common >= rare {
			t.Errorf("%q has %.1f, and %q has %.1f", pair[0], common, pair[1], rare)
		}
	}
	if got := search.Rarity("zanzibarian"); got != search.MaxRarity {
		t.Errorf("an unknown term has %.1f", got)
	}
}
