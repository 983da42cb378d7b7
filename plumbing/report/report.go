// Package report turns typed results into the text that the command line and
// the MCP server both show. Each feature has one file; nothing here prints.
package report

import (
	"gitctx/plumbing/fault"
	"gitctx/plumbing/hidden"
)

// Error is an error's cause and, on a line of its own, its fix. The cause may
// quote a server, so it is cleaned.
func Error(err error) string {
	text := err.Error() + "\n"
	if fix := fault.FixOf(err); fix != "" {
		text += "fix: " + fix + "\n"
	}
	return hidden.Remove(text)
}
