package report

import (
	"cmp"
	"fmt"
	"strings"

	"gitctx/plumbing/ops/activity"
	"gitctx/plumbing/text/frame"
)

// Activity is one line for each push and pull.
func Activity(events []activity.Event) string {
	if len(events) == 0 {
		return "No activity yet.\n"
	}
	var b strings.Builder
	for _, e := range events {
		verb, what := "pulled", fmt.Sprintf("%d page(s)", e.Pages)
		if e.Kind == activity.Push {
			verb = "pushed"
		}
		if len(e.Paths) == 1 {
			what = e.Paths[0]
		}
		fmt.Fprintf(&b, "%.8s  %s  %s %s %s (%s)\n", e.Commit, localTime(e.Time), e.Author, verb, what, cmp.Or(e.Client, "git"))
	}
	return frame.Plain(b.String())
}
