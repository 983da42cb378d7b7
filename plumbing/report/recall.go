package report

import (
	"fmt"
	"strings"
	"time"

	"gitctx/plumbing/ops/recall"
	"gitctx/plumbing/text/frame"
)

// The most bytes that a hook adds to an agent's context: when a session starts, and at any other moment.
const startLimit, recallLimit = 2500, 1500

// SessionStart is what an agent is handed when a session begins. An empty index is left out.
func SessionStart(start *recall.Start) string {
	if start == nil {
		return ""
	}
	b := frame.Builder{Limit: startLimit}
	b.Open(frame.Recall)
	if !start.Resumed {
		b.Printf("git-ctx keeps this project's team memory. Your session id is %.200s: pass it as session_id to ctx_push and ctx_capture_session.", start.Session)
	}
	const ownWords = 170
	if start.Incomplete {
		b.Printf("The index is left out, as it is still being built; ctx_read gives it.")
	} else if start.Total > 0 {
		addIndex(&b, start.Overview, startLimit-ownWords-len(start.Session))
	}
	return b.String()
}

// Recall is what an agent is handed unasked.
func Recall(given recall.Given) string {
	if len(given.Items) == 0 {
		return ""
	}
	const ownWords = 260
	b := frame.Builder{Limit: recallLimit}
	b.Open(frame.Recall)
	switch given.Moment {
	case recall.Reading, recall.Editing:
		b.DataBanner("pages about this code")
	case recall.Failing:
		b.DataBanner("pages that may explain this error")
	default:
		b.DataBanner("pages that may bear on this task")
	}
	b.More("ctx_read")
	room := recallLimit - ownWords
	for i, item := range given.Items {
		text := itemText(item, room/(len(given.Items)-i))
		room -= framedSize(text)
		b.Verbatim(text)
	}
	if given.Omitted > 0 {
		b.Printf("ctx_read gives a whole page; ctx_why lists %d more.", given.Omitted)
	} else {
		b.Printf("ctx_read gives a whole page.")
	}
	return b.String()
}

// itemText adds why a page was picked, unless its anchor says that already.
func itemText(item recall.Item, room int) string {
	why := strings.Join(item.Words, ", ")
	if item.Quote != "" {
		why = `"` + item.Quote + `"`
	}
	if why = shortenBytes(brief(why, 100), room/5); why != "" {
		if item.OnBranch {
			why += "; this branch changes its code"
		}
		why = "  Matched: " + why + "\n"
	} else if item.Closest == nil && item.Names == "" {
		why = "  Matched: a page that it supersedes\n"
	}
	return answerText(item.Answer, room-len(why)) + why
}

// Candidates explains a recall to a person, or framed to a model.
func Candidates(candidates []recall.Candidate, framed bool) string {
	var text strings.Builder
	if len(candidates) == 0 || !candidates[0].Given {
		fmt.Fprintf(&text, "Nothing would be given: no page reaches a confidence of %.2f.\n", recall.Threshold)
	}
	for i, c := range candidates {
		switch {
		case c.Given && i == 0:
			text.WriteString("Would be given:\n")
		case !c.Given && (i == 0 || candidates[i-1].Given):
			text.WriteString("\nNear misses:\n")
		}
		if !c.Given {
			c.Rejected = nil
		}
		fmt.Fprintf(&text, "%.2f %s", c.Confidence, itemText(c.Item, recallLimit))
	}
	if !framed || len(candidates) == 0 {
		return frame.Plain(text.String())
	}
	var b frame.Builder
	b.DataBanner("pages weighed for recall")
	b.Verbatim(text.String())
	return b.String()
}

// RecallStats sums up the local log.
func RecallStats(stats recall.Stats) string {
	const mostListed = 20
	var text strings.Builder
	if stats.Since.IsZero() {
		text.WriteString("Nothing has been recalled in this clone yet.\n")
	} else {
		fmt.Fprintf(&text, "Since %s, with %d prompt(s):\n", stats.Since.Local().Format(time.DateOnly), stats.Prompts)
	}
	for _, cost := range stats.Moments {
		fmt.Fprintf(&text, "  %-8s spoke %d time(s), %d characters\n", cost.Moment, cost.Times, cost.Characters)
	}
	list := func(title string, count int, line func(int) string) {
		if count > 0 {
			fmt.Fprintf(&text, "\n%s (%d):\n", title, count)
		}
		for i := range min(count, mostListed) {
			text.WriteString("  " + line(i) + "\n")
		}
		if count > mostListed {
			fmt.Fprintf(&text, "  and %d more; --json lists all\n", count-mostListed)
		}
	}
	list("Recalled", len(stats.Recalled), func(i int) string {
		use := stats.Recalled[i]
		return fmt.Sprintf("%s (%s): recalled %d, then opened %d", use.Slug, use.Type, use.Recalled, use.Opened)
	})
	list("Never came up", len(stats.Never), func(i int) string { return fmt.Sprintf("%s (%s)", stats.Never[i].Slug, stats.Never[i].Type) })
	return frame.Plain(text.String())
}
