// Package report turns typed results into the text that the command line and
// the MCP server both show. Each feature has one file; nothing here prints.
package report

import (
	"time"

	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/text/invisible"
)

// Error is an error's cause and, on a line of its own, its fix. The cause may
// quote a server, so it is cleaned.
func Error(err error) string {
	text := err.Error() + "\n"
	if fix := fault.FixOf(err); fix != "" {
		text += "fix: " + fix + "\n"
	}
	return invisible.Remove(text)
}

// localTime is in the reader's zone, as is a day that they give as a revision.
func localTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }
