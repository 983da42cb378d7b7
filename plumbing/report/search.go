package report

import (
	"fmt"
	"strings"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/frame"
)

// NoHits is the answer to a search that found nothing.
const NoHits = "No page matches.\n"

// Hits lists what a search found, for a person.
func Hits(hits []library.Hit) string {
	return strings.Join(lists.Map(hits, hitLines), "")
}

// FramedHits is [Hits] for a model: as many whole hits as fit.
func FramedHits(hits []library.Hit) string {
	if len(hits) == 0 {
		return NoHits
	}
	return framedList("search hits, the best first", "narrow the search by type or tag", len(hits), func(i int) string { return hitLines(hits[i]) })
}

func hitLines(hit library.Hit) string {
	marks := supersededMark(hit.SupersededBy) + marksText(hit.Marks) + driftMark(hit.Drift)
	lines := fmt.Sprintf("%s (%s)%s%s\n", hit.Name(), hit.Type, marks, dashed(conclusion(hit.Entry), 300))
	switch section := brief(hit.Section, 100); {
	case hit.Drift != nil:
	case section != "":
		lines += fmt.Sprintf("    [%s] %s\n", section, hit.Snippet)
	case hit.Snippet != "" && hit.Snippet != hit.Summary:
		lines += "    " + hit.Snippet + "\n"
	}
	return lines
}

func supersededMark(successors []page.Ref) string {
	if len(successors) == 0 {
		return ""
	}
	return " [superseded by " + slugList(successors, 3) + "]"
}

// HitsJSON is the hits as a JSON array that is small enough to serve: past the
// limit, long lists within a hit are cut, and then the last hits go.
func HitsJSON(hits []library.Hit) (string, error) {
	const most = 10
	text, err := JSON(hits)
	if len(text) > frame.DefaultLimit {
		for i := range hits {
			h := &hits[i]
			h.Tags, h.Code = h.Tags[:min(len(h.Tags), most)], h.Code[:min(len(h.Code), most)]
			h.Supersedes, h.SupersededBy = h.Supersedes[:min(len(h.Supersedes), most)], h.SupersededBy[:min(len(h.SupersededBy), most)]
		}
	}
	for count := len(hits); err == nil && len(text) > frame.DefaultLimit; count-- {
		text, err = JSON(hits[:count])
	}
	return text, err
}

// Entries lists pages, one a line, for a person.
func Entries(entries []catalog.Entry) string {
	return strings.Join(lists.Map(entries, entryLine), "")
}

// FramedEntries is [Entries] for a model.
func FramedEntries(entries []catalog.Entry) string {
	return framedList("a list of pages", "narrow the list with --type or --tag, or get all of it with --raw or --json",
		len(entries), func(i int) string { return entryLine(entries[i]) })
}

func entryLine(e catalog.Entry) string {
	return fmt.Sprintf("%-8s  %s%s%s\n", e.Type, e.Name(), supersededMark(e.SupersededBy)+driftMark(e.Drift), dashed(conclusion(e), 200))
}

func framedList(what, more string, count int, item func(int) string) string {
	var list strings.Builder
	shown, room := 0, frame.DefaultLimit-2*bannerRoom
	for ; shown < count; shown++ {
		text := item(shown)
		if room -= framedSize(text); room < 0 {
			break
		}
		list.WriteString(text)
	}
	var b frame.Builder
	b.DataBanner(what)
	b.Verbatim(list.String())
	if shown < count {
		b.Printf("\n%d more are left out: %s.", count-shown, more)
	}
	return b.String()
}
