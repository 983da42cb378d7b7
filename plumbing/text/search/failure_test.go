package search

import (
	"fmt"
	"strings"
	"testing"
)

func TestErrorLinesKeepsBothEndsOfManyErrors(t *testing.T) {
	t.Parallel()
	var output strings.Builder
	for i := range 30 {
		fmt.Fprintf(&output, "compiling %d\n  error %d\n", i, i)
	}
	if got := strings.Join(ErrorLines(output.String()), ","); got != "error 0,error 1,error 2,error 3,error 26,error 27,error 28,error 29" {
		t.Errorf("got %s", got)
	}
}

func TestErrorLinesKeepsWhatIsIndentedUnderOne(t *testing.T) {
	t.Parallel()
	if got := strings.Join(ErrorLines("--- FAIL: TestA\n    got 400\nok b\n    got 200\n"), ","); got != "--- FAIL: TestA,got 400" {
		t.Errorf("got %s", got)
	}
}

func TestQuotedPassesOverStockPhrasesAndNumbers(t *testing.T) {
	t.Parallel()
	const body = "We saw `open x: no such file or directory`, then `pq: deadlock detected on ledger_entries (pid 77)` in billing/ledger/entries.go."
	for text, want := range map[string]string{
		"ls: y: No such file or directory":                          "",
		"billing/ledger/entries.go:3: undefined: y":                 "",
		"ok\nE pq: Deadlock detected on ledger_entries (pid 4121)!": "pq: Deadlock detected on ledger_entries (pid",
	} {
		if got := Quoted(text, body); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
