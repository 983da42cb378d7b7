package main

import (
	"slices"
	"testing"

	"gitctx/plumbing/page"
)

func TestStoresHoldOnlyWhatTheyShould(t *testing.T) {
	s := teamSet()
	var played [kinds]int
	for _, trial := range plan(s, []*set{s}, 5, 100) {
		for _, p := range trial.prompts {
			played[p.kind]++
			held := slices.ContainsFunc(trial.pages, func(stored page.Page) bool { return slices.Contains(p.helpful, stored.Slug) })
			if held != (p.kind == answered) {
				t.Errorf("%q is of kind %d, and its page is held: %v", p.text, p.kind, held)
			}
		}
	}
	if played[answered] != len(s.tasks) || slices.Contains(played[:], 0) {
		t.Errorf("played %v of %d tasks", played, len(s.tasks))
	}
}

func TestCitationsAreRemoved(t *testing.T) {
	message := "pack: fix it (#12)\n\nSince 1a2b3c4d (pack: read the\nindex (v2), 2020-01-02) and #7 it leaks.\n\nSigned-off-by: A <a@example.com>\n"
	if subject, body := splitMessage(citedHash.ReplaceAllString(message, "")); subject != "pack: fix it" || body != "Since  and  it leaks." {
		t.Errorf("got %q and %q", subject, body)
	}
}
