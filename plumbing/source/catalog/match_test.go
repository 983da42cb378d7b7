package catalog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/text/search"
)

func summarized(summary, more, body string) string {
	return "---\nreasoning_summary: " + summary + "\n" + more + "---\n" + body
}

func teamPages() map[string]string {
	return map[string]string{
		"trial-length": summarized("Trials last 14 days because longer ones did not convert better", "",
			"We ran the tests in spring. Thirty days doubled the cost of idle workspaces. Thanks to sales for the numbers."),
		"stripe-webhooks": summarized("Stripe webhooks are acknowledged at once and processed from a queue", "",
			"The handler checks the signature and commits the event. Do not retry there: errors are fixed by the worker function."),
		"rounding": summarized("Round half to even, once", "code:\n  - ref: billing/ledger_math.go#SplitCents\n",
			"Otherwise the lines of an invoice do not add up."),
		"deadlock": summarized("Lock rows in order", "",
			"`reserve_stock` raised DeadlockDetected in warehouse/allocator.py when two baskets held the same items. Sort by SKU first."),
	}
}

// given is what a hook would give.
func (s *store) given(text string) string {
	var slugs []string
	for _, m := range must(s.Match(s.t.Context(), search.NewCue(text))) {
		if m.Confidence >= search.Threshold {
			slugs = append(slugs, string(m.Slug))
		}
	}
	return strings.Join(slugs, " ")
}

const bugReport = `Checkout hangs under load
<!-- Say whether trials last 14 days, and paste the Stripe webhook. -->
### Steps to reproduce
Fill two baskets and pay for both at the same moment.
Traceback (most recent call last):
  File "/home/kim/.venv/lib/python3.13/site-packages/shop/warehouse/allocator.py", line 88, in reserve_stock
DeadlockDetected: deadlock detected
### Expected behavior
Both orders go through.`

func TestMatchMeansTheSameAtAnySize(t *testing.T) {
	t.Parallel()
	log := strings.Repeat("INFO 12:00:01 served GET /healthz in 3ms\n", 120_000)
	for _, others := range []int{0, 600} {
		pages := teamPages()
		for i := range others {
			pages[fmt.Sprint("note-", i)] = fmt.Sprintf("Run the tests of part%dx, fix its errors and explain the function. It lasts a day.", i)
		}
		s := newStore(t, pages)
		for text, want := range map[string]string{
			"why do trials last 14 days?":                "trial-length",
			"add a retry to the stripe webhook handler":  "stripe-webhooks",
			"what is billing/ledger_math.go for?":        "rounding",
			"SplitCents panics":                          "rounding",
			bugReport:                                    "deadlock",
			"the stripe webhook handler is slow\n" + log: "stripe-webhooks",
			log + "is this the stripe webhook handler?":  "stripe-webhooks",

			"": "", "thanks": "", "continue": "", "run the tests": "", "commit this": "", "fix the lint errors": "", "explain this function": "",
			"why does the shader flicker on older phones?":                   "",
			"the dragon's idle animation stutters when its wings are folded": "",
			log: "",
		} {
			if got := s.given(text); got != want {
				t.Errorf("among %d other pages, %.60q gets %q, want %q", others, text, got, want)
			}
		}
	}
}

func TestMatchInAStoreOfOnePage(t *testing.T) {
	t.Parallel()
	s := newStore(t, map[string]string{"deadlock": teamPages()["deadlock"]})
	for text, want := range map[string]string{bugReport: "deadlock", "sort the imports": "", "thanks, commit this first": ""} {
		if got := s.given(text); got != want {
			t.Errorf("%.60q gets %q, want %q", text, got, want)
		}
	}
	if got := newStore(t, nil).given(bugReport); got != "" {
		t.Errorf("an empty store gives %q", got)
	}
}

func TestMatchSaysWhyAndKeepsNearMisses(t *testing.T) {
	t.Parallel()
	s := newStore(t, teamPages())
	matches := must(s.Match(t.Context(), search.NewCue("Stripe Webhooks time out in reserve_stock")))
	if len(matches) != 2 || !slices.Equal(slices.Sorted(slices.Values(matches[0].Words)), []string{"Stripe", "Webhooks"}) ||
		!slices.Equal(matches[1].Words, []string{"reserve_stock"}) {
		t.Errorf("got %+v", matches)
	}
	near := must(s.Match(t.Context(), search.NewCue("the dragon's idle animation stutters")))
	if len(near) != 1 || near[0].Slug != "trial-length" || near[0].Confidence >= search.Threshold {
		t.Errorf("got %+v", near)
	}
}

func TestMatchTakesAnyText(t *testing.T) {
	t.Parallel()
	s := newStore(t, teamPages())
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"stripe ", "trial", "\n", "<!--", "/", `\`, "\xff", "'", ",", "SKU ", "東京"}))
	rapid.Check(t, func(t *rapid.T) {
		matches := must(s.Match(t.Context(), search.NewCue(strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""))))
		previous := catalog.Match{Confidence: 1}
		for _, m := range matches {
			if !(m.Confidence >= 0 && m.Confidence <= previous.Confidence) || len(m.Words) == 0 {
				t.Fatalf("got %+v", matches)
			}
			previous = m
		}
	})
}
