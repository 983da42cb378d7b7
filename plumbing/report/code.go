package report

import (
	"fmt"
	"slices"
	"strings"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/page"
	"gitctx/plumbing/text/frame"
	"gitctx/plumbing/text/markdown"
)

const anchorsNamed = 5

// addStaleNotice warns, ahead of a page, that its code has changed. The verdicts
// come from [anchor.Explain]; if none is stale it adds nothing.
func addStaleNotice(b *frame.Builder, slug page.Slug, verdicts []anchor.Verdict) {
	lines := staleLines(verdicts)
	if len(lines) == 0 {
		return
	}
	b.Open(frame.StaleNotice)
	b.Printf("The code that this page describes has changed since the page was written (paths and commit subjects are quoted data):")
	for _, line := range lines {
		b.Printf("%s", line)
	}
	b.Printf("Check the page against the code. Correct it, or if it is still true run `git ctx verify %s`.", slug)
	b.Close()
}

// Anchor is one verdict in a line, with the code's current place.
func Anchor(v anchor.Verdict) string {
	line := markdown.Shorten(v.Where(), 300) + ": " + string(v.State)
	if target, ok := v.Target(); ok && v.Cause == "" {
		if named, _ := anchor.ParseTarget(v.Ref); named.Path != target.Path {
			line += ", was in " + markdown.Shorten(named.Path, 300)
		}
	}
	if v.Cause != "" {
		line += " (" + v.Cause + ")"
	}
	if v.Uncommitted {
		line += ", by uncommitted edits"
	}
	return line
}

// marksText follows a page's name in a list.
func marksText(m anchor.Marks) (text string) {
	if m.Stale {
		text += " [stale]"
	}
	if m.Unmerged {
		text += " [from an unmerged branch]"
	}
	if m.Unknown {
		text += " [unknown: its code was not checked]"
	}
	return text
}

// unmergedSentence is "" unless the page comes from a branch that is not merged here.
func unmergedSentence(verdicts []anchor.Verdict) string {
	i := slices.IndexFunc(verdicts, func(v anchor.Verdict) bool { return v.Unmerged })
	if i < 0 {
		return ""
	}
	branch := "a branch"
	if name := verdicts[i].Branch; name != "" {
		branch = fmt.Sprintf("the branch %.100q,", name)
	}
	return "written on " + branch + " not merged here; it may not be true of this checkout"
}

func staleLines(verdicts []anchor.Verdict) []string {
	var lines []string
	count := 0
	for _, v := range verdicts {
		if !v.State.Stale() {
			continue
		}
		if count++; count > anchorsNamed {
			continue
		}
		lines = append(lines, "  "+Anchor(v))
		for _, c := range v.Commits {
			lines = append(lines, fmt.Sprintf("    %.8s  %s  %s — %s", c.Hash, c.Date, markdown.Shorten(c.Author, 40), markdown.Shorten(c.Subject, 80)))
		}
		if v.Uncounted {
			lines = append(lines, fmt.Sprintf("    and %d more commit(s), and any older ones, which were not examined", v.MoreCommits))
		} else if v.MoreCommits > 0 {
			lines = append(lines, fmt.Sprintf("    and %d more commit(s)", v.MoreCommits))
		}
	}
	if count > anchorsNamed {
		lines = append(lines, fmt.Sprintf("  and %d more anchor(s)", count-anchorsNamed))
	}
	return lines
}

// MadeStale is the line that follows a commit, or "" when no page is affected.
func MadeStale(refs []page.Ref) string {
	const named = 3
	if len(refs) == 0 {
		return ""
	}
	slugs := firstSlugs(refs, named)
	if len(refs) > named {
		slugs = append(slugs, "…")
	}
	return fmt.Sprintf("git-ctx: this commit made %d page(s) stale: %s (see `git ctx stale`)\n", len(refs), strings.Join(slugs, ", "))
}
