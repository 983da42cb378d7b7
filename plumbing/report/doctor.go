package report

import (
	"fmt"
	"strings"

	"gitctx/plumbing/ops/setup"
	"gitctx/plumbing/text/invisible"
)

// Checks is a line for each check, and one for each fix.
func Checks(checks []setup.Check) string {
	const indent = "\n                   "
	var b strings.Builder
	for _, c := range checks {
		fmt.Fprintf(&b, "%-8s %-9s %s", c.Verdict, c.Name, strings.ReplaceAll(c.Detail, "\n", indent))
		if c.Fix != "" {
			b.WriteString(indent + "fix: " + c.Fix)
		}
		b.WriteByte('\n')
	}
	return invisible.Remove(b.String())
}

// Rebuilt says what a repair did; nil means that none was needed.
func Rebuilt(r *setup.Rebuilt) string {
	if r == nil {
		return "The store needs no repair.\n"
	}
	text := "Rebuilt the store from the server. No page was changed; `git ctx pull` brings what is new.\n"
	if r.SetAside != "" {
		text += "The damaged repository is now " + r.SetAside + "; delete it when all is well.\n"
	}
	if len(r.Conflicts) > 0 {
		text += fmt.Sprintf("%d page(s) are in conflict; run `git ctx resolve`.\n", len(r.Conflicts))
	}
	return text
}
