package report_test

import (
	"strings"
	"testing"

	"gitctx/plumbing/report"
)

func TestJSONListIsJSON(t *testing.T) {
	t.Parallel()
	for _, count := range []int{0, 1, 200, 450} {
		items := make([]struct{ Tags []string }, count)
		var got strings.Builder
		err := report.JSONList(items, func(text string) { got.WriteString(text) })
		if want, _ := report.JSON(items); err != nil || got.String() != want {
			t.Errorf("%d items: %v, %.100q", count, err, got.String())
		}
	}
}
