package store

import (
	"encoding/json/v2"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
)

func decodeLedger(t *testing.T, stored string) (Ledger, error) {
	t.Helper()
	var record ledgerRecord
	if err := json.Unmarshal([]byte(stored), &record, storedForm()); err != nil {
		t.Fatal(err)
	}
	return record.ledger()
}

// Users' stores hold this text, so it must decode in every later release.
func TestLedgerOfFormatOneOpens(t *testing.T) {
	hash := func(digit string) plumbing.Hash { return plumbing.NewHash(strings.Repeat(digit, 40)) }
	got, err := decodeLedger(t, `{"format":1,"source":"git@example.com:acme.git refs/ctx/main",
		"head":"1111111111111111111111111111111111111111","last_pull":"2222222222222222222222222222222222222222",
		"epoch":3,"stranded":true,"entries":{
		"wiki/concepts/plan.md":{"base":"3333333333333333333333333333333333333333","orphaned":true,"conflict":true,
			"shown_mine":"4444444444444444444444444444444444444444","shown_theirs":"5555555555555555555555555555555555555555"},
		"wiki/entities/worker.md":{"base":"6666666666666666666666666666666666666666","removed":true,"moved_to":"wiki/entities/queue.md"},
		"raw/sessions/huge.md":{"withheld":"too large"}}}`)
	want := Ledger{
		remote: "git@example.com:acme.git refs/ctx/main", head: hash("1"), lastPull: hash("2"), epoch: 3, stranded: true,
		entries: map[page.Ref]Entry{
			{Type: page.Concept, Slug: "plan"}:  {Base: hash("3"), Orphaned: true, Conflict: true},
			{Type: page.Entity, Slug: "worker"}: {Base: hash("6"), Removed: true, MovedTo: page.Ref{Type: page.Entity, Slug: "queue"}},
			{Type: page.Source, Slug: "huge"}:   {Withheld: "too large"},
		},
	}
	if err != nil || !got.equal(&want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestLedgerOfALaterFormatIsRefused(t *testing.T) {
	if _, err := decodeLedger(t, `{"format":2}`); err == nil || !strings.Contains(err.Error(), "newer format: 2") {
		t.Errorf("got %v, want a refusal that names the format", err)
	}
}

// The release before reads this text too.
func TestLedgerIsStoredAsText(t *testing.T) {
	hash := strings.Repeat("1", 40)
	stored := `{"format":1,"source":"a\u0026b refs/ctx/main","head":"` + hash + `","entries":{"raw/sessions/a.md":{},` +
		`"wiki/entities/b.md":{"base":"` + hash + `","removed":true,"moved_to":"wiki/entities/c.md"}},` +
		`"proposed":{"wiki/concepts/d.md":{"branch":"x","commit":"` + hash + `","blob":"` + hash + `","sent":true}}}`
	ledger, _ := decodeLedger(t, stored)
	if again, err := json.Marshal(ledger.record(), storedForm()); err != nil || string(again) != stored {
		t.Errorf("stored as %s, %v; want %s", again, err, stored)
	}
}
