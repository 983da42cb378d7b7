package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/text/frame"
	"gitctx/plumbing/text/markdown"
)

// indexLimit is the most bytes that the served index or the served tags take.
const indexLimit = 8000

// bannerRoom is more than the banner of a list takes.
const bannerRoom = 160

// Index is the served index.
func Index(overview library.Overview) string {
	b := frame.Builder{Limit: indexLimit}
	addIndex(&b, overview, indexLimit)
	return b.String()
}

// addIndex adds the served index, in at most room bytes: every page by type if
// they fit, else the most useful ones, tag counts and the way to the rest.
func addIndex(b *frame.Builder, overview library.Overview, room int) {
	b.DataBanner("the index of the team's pages")
	if overview.Total+overview.Superseded == 0 {
		b.Printf("There are no pages yet. Fetch the team's with ctx_pull, or write the first with ctx_write_page.")
		return
	}
	room -= bannerRoom
	if footer := indexFooter(overview, overview.Total); len(overview.Pages) == overview.Total {
		if whole := wholeIndex(overview.Pages); framedSize(whole)+len(footer) <= room {
			b.Verbatim(whole)
			b.Printf("%s", footer)
			return
		}
	}
	tags, _ := tagCounts(overview.Tags, room/11, ", ")
	if tags != "" {
		tags = "\nMost used tags: " + tags + "\n"
	}
	room -= framedSize(tags) + len(indexFooter(overview, 0)) + len(" 400")
	var list strings.Builder
	shown := 0
	for _, l := range overview.Pages {
		line := fmt.Sprintf("- %s (%s)%s%s\n", l.Slug, l.Type, indexMarks(l), dashed(conclusion(l.Entry), 140))
		if room -= framedSize(line); room < 0 {
			break
		}
		list.WriteString(line)
		shown++
	}
	b.Verbatim(list.String() + tags)
	b.Printf("%s", indexFooter(overview, shown))
}

func wholeIndex(pages []library.Listed) string {
	pages = slices.SortedFunc(slices.Values(pages), func(a, b library.Listed) int {
		return cmp.Or(slices.Index(page.Types, a.Type)-slices.Index(page.Types, b.Type), a.Compare(b.Ref))
	})
	var text strings.Builder
	for i, l := range pages {
		if i == 0 || l.Type != pages[i-1].Type {
			fmt.Fprintf(&text, "\n## %s\n", l.Type.Heading())
		}
		fmt.Fprintf(&text, "- %s%s%s", l.Slug, indexMarks(l), dashed(conclusion(l.Entry), 300))
		if len(l.Tags) > 0 {
			text.WriteString(" · tags: " + brief(strings.Join(l.Tags, ", "), 100))
		}
		text.WriteString("\n")
	}
	return strings.TrimPrefix(text.String(), "\n")
}

func indexMarks(l library.Listed) (marks string) {
	if l.New {
		marks += " [new]"
	}
	return marks + marksText(l.Marks) + driftMark(l.Drift)
}

func indexFooter(overview library.Overview, shown int) string {
	text := fmt.Sprintf("\n%d page(s).", overview.Total)
	if shown < overview.Total {
		text = fmt.Sprintf("\nShowing the %d most useful of %d pages; %d are left out. Find those with ctx_search (by query, tag or type), "+
			"or list them with `git ctx ls`.", shown, overview.Total, overview.Total-shown)
	}
	if overview.New > 0 {
		text += fmt.Sprintf(" %d are new or changed since the last session.", overview.New)
	}
	if overview.Superseded > 0 {
		text += fmt.Sprintf(" %d superseded page(s) are not listed; ctx_search finds them.", overview.Superseded)
	}
	return text + " Read one with ctx_read.\n"
}

// Tags is the served list of tags.
func Tags(tags []catalog.TagCount) string {
	const footerRoom = 200
	b := frame.Builder{Limit: indexLimit}
	b.DataBanner("tags, each with its number of pages")
	list, shown := tagCounts(tags, indexLimit-bannerRoom-footerRoom, "\n")
	b.Verbatim(list)
	if shown < len(tags) {
		b.Printf("\nShowing the %d most used of %d tags; %d are left out. All are in .contexo/tags.md.", shown, len(tags), len(tags)-shown)
	} else {
		b.Printf("\n%d tag(s).", len(tags))
	}
	b.Printf("List the pages of one with ctx_search and `tag`, or with ctx://search?tag=NAME.")
	return b.String()
}

func tagCounts(tags []catalog.TagCount, room int, separator string) (text string, shown int) {
	var items []string
	for _, t := range tags {
		item := fmt.Sprintf("%s (%d)", brief(t.Tag, 60), t.Pages)
		if room -= framedSize(item) + len(separator); room < 0 {
			break
		}
		items = append(items, item)
	}
	return strings.Join(items, separator), len(items)
}

// framedSize allows for the look-alikes of our tags, which grow when they are quoted.
func framedSize(text string) int { return len(frame.Plain(text)) }

// brief fits a field of a page into a line of a list.
func brief(text string, characters int) string {
	return markdown.Shorten(strings.TrimSpace(markdown.StripComments(text)), characters)
}

func dashed(summary string, characters int) string {
	if summary = brief(summary, characters); summary == "" {
		return ""
	}
	return " — " + summary
}
