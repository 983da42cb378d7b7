package report

import (
	"fmt"
	"strings"

	"gitctx/plumbing/ops/lint"
	"gitctx/plumbing/text/frame"
	"gitctx/plumbing/text/invisible"
)

// Lint gives a line for each finding, in the form that editors jump to.
func Lint(findings []lint.Finding) string {
	if len(findings) == 0 {
		return "No problems found.\n"
	}
	var out strings.Builder
	errorCount := 0
	for _, f := range findings {
		place, level := invisible.OneLine(f.Path), "warning"
		if f.Line > 0 {
			place += fmt.Sprint(":", f.Line)
		}
		if f.Check.IsError() {
			level = "error"
			errorCount++
		}
		fmt.Fprintf(&out, "%s: %s: %s [%s]\n", place, level, f.Message, f.Check)
	}
	fmt.Fprintf(&out, "%d error(s), %d warning(s)\n", errorCount, len(findings)-errorCount)
	return frame.Plain(out.String())
}
