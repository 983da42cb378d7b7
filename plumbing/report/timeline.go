package report

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"gitctx/plumbing/ops/activity"
	"gitctx/plumbing/ops/timeline"
	"gitctx/plumbing/text/frame"
	"gitctx/plumbing/text/markdown"
)

// StoryBudget is the [timeline.Query.Budget] with which a story fits one answer to a model.
const StoryBudget = frame.DefaultLimit - 2000

// Log is one line for each commit.
func Log(entries []timeline.Entry) string {
	if len(entries) == 0 {
		return "No commits yet.\n"
	}
	var b strings.Builder
	for _, e := range entries {
		b.WriteString(commitLine(e.Commit) + "\n")
	}
	return frame.Plain(b.String())
}

func commitLine(c timeline.Commit) string { return commitStamp(&c) + " — " + c.Message }

func commitStamp(c *timeline.Commit) string {
	return c.Short() + "  " + localTime(c.Time) + "  " + c.Author
}

// Story is one line for each version of a page, and its diff if it has one.
func Story(story timeline.Story) string {
	if len(story.Steps) == 0 && story.Newer > 0 {
		return fmt.Sprintf("%s has only %d version(s).\n", story.Ref.Path(), story.Newer)
	} else if len(story.Steps) == 0 {
		return story.Ref.Path() + " has not been pushed yet.\n"
	}
	var b strings.Builder
	for i, step := range story.Steps {
		if step.Diff != nil && i > 0 {
			b.WriteByte('\n')
		}
		b.WriteString(commitLine(step.Commit) + stepNote(step) + "\n")
		if step.Diff != nil {
			b.WriteString(step.Diff.Text())
		}
	}
	return b.String()
}

func stepNote(step timeline.Step) string {
	var notes []string
	switch {
	case step.RenamedFrom != "":
		notes = append(notes, "renamed from "+step.RenamedFrom)
	case step.RenamedTo != "":
		notes = append(notes, "renamed to "+step.RenamedTo)
	case step.Action != timeline.Edited:
		notes = append(notes, string(step.Action))
	}
	if step.Problem != "" || step.Diff == nil && step.Changes != "" {
		notes = append(notes, cmp.Or(step.Problem, step.Changes))
	}
	if len(notes) == 0 {
		return ""
	}
	return "  (" + strings.Join(notes, "; ") + ")"
}

// OlderVersions says what a story left out at its end, and how to get that.
func OlderVersions(story timeline.Story, how string) string {
	if story.Older == 0 {
		return ""
	}
	return fmt.Sprintf("%d older version(s) left out: %s\n", story.Older, how)
}

// Comparison is a diff under the two versions that it compares.
func Comparison(c timeline.Comparison) string {
	from, to := "(none)", "the local file"
	if c.From != nil {
		from = commitLine(*c.From)
	}
	if c.To != nil {
		to = commitLine(*c.To)
	}
	if c.RenamedTo != "" {
		to += "  (renamed to " + c.RenamedTo + ")"
	}
	return fmt.Sprintf("%s\nfrom: %s\nto:   %s\n%s", c.Path, from, to, cmp.Or(c.Text(), "No differences.\n"))
}

// LocalEdits says how to see the edits that a comparison left out, if any.
func LocalEdits(c timeline.Comparison, how string) string {
	if !c.LocalEdits {
		return ""
	}
	return "The local file has edits that are not pushed: " + how + "\n"
}

// Blame is a table of the sections of a page.
func Blame(credits []timeline.Credit) string {
	const widestHeading = 50
	if len(credits) == 0 {
		return "The page has no text.\n"
	}
	who := func(c *timeline.Commit) string {
		if c == nil {
			return "(not pushed)"
		}
		return commitStamp(c)
	}
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "SECTION\tINTRODUCED\tLAST CHANGED")
	for _, c := range credits {
		heading := strings.Join(strings.Fields(strings.Repeat("#", c.Level)+" "+c.Heading), " ")
		fmt.Fprintf(table, "%s\t%s\t%s\n", markdown.Shorten(heading, widestHeading), who(c.Introduced), who(c.LastChanged))
	}
	_ = table.Flush()
	return b.String()
}

// FramedPast labels and bounds one of the texts above for a model. How says how
// to get what does not fit, and footer is our own words.
func FramedPast(text, how, footer string) string {
	var b frame.Builder
	b.DataBanner("page history")
	b.More(how)
	b.Verbatim(text)
	if footer != "" {
		b.Printf("%s", footer)
	}
	return b.String()
}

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
