package edit

import (
	"context"
	"errors"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/text/frame"
	"gitctx/plumbing/text/markdown"
)

// SectionAction is what to do with one section, its subsections included.
type SectionAction string

// Replacing or appending to a section that the page lacks adds it at the end.
const (
	ReplaceSection SectionAction = "replace"
	AppendSection  SectionAction = "append"
	DropSection    SectionAction = "drop"
)

// SectionEdit changes one section. Text may repeat the heading, or leave it out.
type SectionEdit struct {
	Action        SectionAction
	Heading, Text string
}

// EditSection leaves every other byte of the body alone. If the session saw an
// earlier version of the section, the two changes are merged.
func EditSection(ctx context.Context, p *source.Source, session *Session, ref page.Ref, edit SectionEdit) (*Written, error) {
	if len(edit.Text) > page.MaxSize {
		return nil, tooLarge(ref)
	}
	if frame.OriginOf(edit.Text).Cut {
		return nil, errPartial
	}
	edit.Text = frame.Unframe(page.CleanText(edit.Text))
	seen := session.origin(ref, &attempt{draft: edit.over, part: edit.section})
	var believed *page.Page
	var isNew bool
	written, err := save(ctx, p, session, ref, func(_ *store.View, old existing) (*page.Page, error) {
		draft, err := old.require()
		if err == nil {
			isNew = edit.section(draft) == ""
			draft, err = edit.over(draft)
		}
		if err != nil || seen == nil {
			return draft, err
		}
		if believed, err = edit.over(seen.Page); err != nil {
			return nil, refuse(old.page, merge.Conflict{Where: "a section that was added"})
		}
		if edit.Action != AppendSection {
			draft, _, err = mergeSince(seen.Page, believed.Clone(), old.page)
		}
		return draft, err
	})
	if err == nil && isNew {
		written.AddedSection = edit.Heading
	}
	if errors.As(err, new(*GuardError)) {
		session.refused(seen)
	} else if err == nil && seen != nil {
		session.supersede(seen, &sight{Page: believed, whole: seen.whole, written: true})
	}
	return written, err
}

func (e SectionEdit) over(start *page.Page) (draft *page.Page, err error) {
	draft = start.Clone()
	if draft.Body, err = e.apply(start.Body); err != nil {
		return nil, err
	}
	return normalize(draft)
}

func (e SectionEdit) section(of *page.Page) string {
	if start, end, err := markdown.FindSection(of.Body, e.Heading); err == nil {
		return of.Body[start:end]
	}
	return ""
}

func (e SectionEdit) apply(body string) (string, error) {
	start, end, err := markdown.FindSection(body, e.Heading)
	if errors.As(err, new(*markdown.NoSectionError)) && e.Action != DropSection {
		heading := strings.TrimSpace(e.Heading)
		if !strings.HasPrefix(heading, "#") {
			heading = "## " + heading
		}
		return joinBlocks(body, joinBlocks(heading, e.textAfterHeading())), nil
	}
	if err != nil {
		return "", fault.New(fault.Failed, "name one of the page's headings", "%w", err)
	}
	old, section := body[start:end], ""
	switch e.Action {
	case DropSection:
		return body[:start] + body[end:], nil
	case AppendSection:
		section = joinBlocks(old, e.textAfterHeading())
	case ReplaceSection:
		heading, content := splitHeading(old)
		gap := content[:len(content)-len(strings.TrimLeft(content, "\n"))]
		section = markdown.RestoreComments(old, heading+gap+e.textAfterHeading()+"\n")
	default:
		return "", fault.New(fault.Usage, "use replace, append or drop", "unknown action %q", e.Action)
	}
	return withSection(body, start, end, section), nil
}

// withSection replaces body[start:end]. The blank lines before the next heading stay as they were.
func withSection(body string, start, end int, section string) string {
	end = start + len(strings.TrimRight(body[start:end], "\n"))
	return body[:start] + strings.TrimRight(section, "\n") + body[end:]
}

func (e SectionEdit) textAfterHeading() string {
	text := strings.Trim(e.Text, "\n")
	if start, _, err := markdown.FindSection(text, e.Heading); err == nil && start == 0 {
		_, text = splitHeading(text)
	}
	return strings.Trim(text, "\n")
}

// splitHeading cuts a section after its heading, which may be underlined.
func splitHeading(section string) (heading, content string) {
	first, rest, _ := strings.Cut(section, "\n")
	if strings.HasPrefix(strings.TrimSpace(first), "#") {
		return first + "\n", rest
	}
	underline, rest, _ := strings.Cut(rest, "\n")
	return first + "\n" + underline + "\n", rest
}

// joinBlocks puts a blank line between two texts, unless the second goes on with a list or table.
func joinBlocks(first, second string) string {
	first, second = strings.TrimRight(first, "\n"), strings.TrimRight(second, "\n")
	if first == "" || second == "" {
		return first + second + "\n"
	}
	lastLine := first[strings.LastIndexByte(first, '\n')+1:]
	for _, marker := range []string{"- ", "* ", "|"} {
		if strings.HasPrefix(lastLine, marker) && strings.HasPrefix(second, marker) {
			return first + "\n" + second + "\n"
		}
	}
	return first + "\n\n" + second + "\n"
}
