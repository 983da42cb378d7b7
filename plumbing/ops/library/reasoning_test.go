package library

import (
	"slices"
	"testing"

	"gitctx/plumbing/text/markdown"
)

func TestRejectedAlternativesAreFoundHoweverTheyAreWritten(t *testing.T) {
	for body, want := range map[string][]string{
		"## Rejected alternatives\n\n- A price per trial: too many.\n- Coupons.\n\n## Sources\n\nNone.\n": {"A price per trial: too many.", "Coupons."},
		"## Alternatives\n\n### Kafka\n\nToo heavy.\n\nMore.\n\n## Next\n\nText.\n":                       {"Kafka: Too heavy."},
		"## Agent Reasoning\n\nWe need one clock. I rejected cron. It drifts.\n\nUnrelated.\n":            {"I rejected cron. It drifts."},
		"## Agent Reasoning\n\n- Rejected: polling\n- Chose webhooks\n":                                   {"Rejected: polling"},
		"## Design\n\nRequests are rejected when late.\n\n```\n## Rejected\n```\n":                        nil,
	} {
		if got := rejectedIn(markdown.Sections(body), ""); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestAMentionIsOfTheWholePath(t *testing.T) {
	for text, want := range map[string]bool{
		"see `pay/api.go`.": true, "in pay/api.go.": true, "./pay/api.go:12": true, "old/pay/api.go and pay/api.go": true,
		"old/pay/api.go": false, "repay/api.go": false, "pay/api.golden": false, "pay/api.go.orig": false,
	} {
		if got := mentions(text, "pay/api.go"); got != want {
			t.Errorf("mentions(%q) = %v", text, got)
		}
	}
}
