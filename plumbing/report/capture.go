package report

import (
	"fmt"
	"strings"
	"time"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/text/invisible"
)

// Buffers lists the sessions whose turns await distilling.
func Buffers(buffers []session.Summary) string {
	if len(buffers) == 0 {
		return "No pending capture buffers.\n"
	}
	var text strings.Builder
	for _, b := range buffers {
		fmt.Fprintf(&text, "%s  %d turn(s)  %s ago\n", invisible.OneLine(string(b.ID)), b.Turns, age(time.Since(b.Written)))
	}
	return text.String()
}

func age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(d/time.Second, 0))
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dd", d/(24*time.Hour))
}
