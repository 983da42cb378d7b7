// Package errorlog is a small private log of the failures that nobody saw, such as a hook's.
package errorlog

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/sys/files"
)

const mostBytes = 32 << 10

// Log is the path of the log.
type Log string

// Record is best effort, and takes a nil error for none.
func (l Log) Record(what string, err error) {
	if err != nil {
		line := fmt.Appendf(nil, "%s %s: %.500s\n", time.Now().UTC().Format(time.RFC3339), what, strings.Join(strings.Fields(err.Error()), " "))
		_ = files.Append(string(l), line, mostBytes)
	}
}

// Since gives the lines that were recorded after a time, oldest first.
func (l Log) Since(start time.Time) []string {
	text, _ := os.ReadFile(string(l))
	return slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line < start.UTC().Format(time.RFC3339) })
}
