package report

import (
	"fmt"
	"slices"
	"strings"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/frame"
	"gitctx/plumbing/text/markdown"
)

// Why lists the pages about some code, for a person.
func Why(answers library.Answers) string {
	if len(answers.Pages) == 0 {
		text := fmt.Sprintf("No page is anchored to %s or mentions it.", answers.Place.Path)
		if !answers.Exists {
			text += " The working tree has no such path."
		}
		return frame.Plain(text) + "\n"
	}
	blocks := lists.Map(answers.Pages, func(a library.Answer) string { return answerText(a, frame.DefaultLimit) })
	if answers.Omitted > 0 {
		blocks = append(blocks, fmt.Sprintf("%d more page(s): `git ctx why --limit 0` lists all.\n", answers.Omitted))
	}
	return strings.Join(blocks, "\n")
}

// FramedWhy is [Why] for a model.
func FramedWhy(answers library.Answers) string {
	if len(answers.Pages) == 0 {
		return Why(answers)
	}
	var b frame.Builder
	b.DataBanner("pages about this code, closest first")
	b.More("name a line, or use `git ctx why --json`")
	b.Verbatim(Why(answers))
	return b.String()
}

// answerText fits a page into about room bytes: the conclusion takes at most
// half of what is left, so that a rejected alternative has its place.
func answerText(a library.Answer, room int) string {
	text := fmt.Sprintf("%s (%s", a.Name(), a.Type)
	if a.Author != "" {
		text += ", " + markdown.Shorten(a.Author, 30)
	}
	text += ")"
	if len(a.SupersededBy) > 0 {
		text += " [superseded by " + string(a.SupersededBy[0].Slug) + "]"
	} else if a.Stale {
		text += " [stale: its code has changed]"
	}
	text += marksText(anchor.Marks{Unmerged: a.Unmerged, Unknown: a.Unknown}) + driftMark(a.Drift) + "\n"
	const shortest = 40
	add := func(label, value string, limit int) {
		if value != "" && limit >= shortest {
			text += "  " + label + ": " + shortenBytes(value, limit-len(label)-len("  : \n")) + "\n"
		}
	}
	if a.Closest != nil {
		add("Code", Anchor(*a.Closest), room/4)
	}
	add("Names", a.Names, room/4)
	add("Conclusion", a.Conclusion, (room-len(text))/min(len(a.Rejected)+1, 2))
	for i, reason := range a.Rejected {
		left := room - len(text)
		add("Rejected", reason, min(left, max(left/(len(a.Rejected)-i), 4*shortest)))
	}
	return text
}

func shortenBytes(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return markdown.Shorten(text, len([]rune(text[:limit]))-len("…"))
}

// Stale lists stale pages, each with its stale anchors and the commits behind them.
func Stale(pages []library.Page) string {
	if len(pages) == 0 {
		return "No stale pages.\n"
	}
	var text strings.Builder
	stale := 0
	for _, p := range pages {
		lines := staleLines(p.Anchors)
		if p.Stale {
			stale++
		} else if i := slices.IndexFunc(p.Anchors, func(v anchor.Verdict) bool { return v.State == anchor.Unknown }); i >= 0 {
			lines = []string{"  " + Anchor(p.Anchors[i])}
		}
		fmt.Fprintf(&text, "%s (%s)\n%s\n", p.Slug, p.Type, strings.Join(lines, "\n"))
	}
	if stale > 0 {
		fmt.Fprintf(&text, "%d stale page(s). Correct each, or run `git ctx verify SLUG` if it is still true.\n", stale)
	}
	if stale < len(pages) {
		fmt.Fprintf(&text, "%d page(s) could not be checked.\n", len(pages)-stale)
	}
	return frame.Plain(text.String())
}

// Verified says where each anchor of a verified page now points.
func Verified(v edit.Verified) string {
	text := "Verified " + v.Path()
	if v.Unchanged {
		text = v.Path() + " needs no new pins"
	}
	if v.Warning != "" {
		text += " (warning: " + v.Warning + ")"
	}
	text += "\n"
	for _, verdict := range v.Anchors {
		text += "  " + Anchor(verdict) + "\n"
	}
	for _, ref := range v.Dropped {
		text += "  " + ref + ": dropped\n"
	}
	if !v.Unchanged {
		text += "Push the page to clear the warning for teammates.\n"
	}
	return frame.Plain(text)
}
