// Package lint finds what makes pages less useful: files that cannot be read,
// dead links, stale anchors, missing summaries or reasoning, and near-duplicates.
package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/markdown"
)

// Check names a kind of finding.
type Check string

// The checks.
const (
	Unreadable    Check = "unreadable"
	DeadLink      Check = "dead-link"
	StaleAnchor   Check = "stale-anchor"
	Cycle         Check = "supersedes-cycle"
	NoSummary     Check = "no-summary"
	NoReasoning   Check = "no-reasoning"
	NearDuplicate Check = "near-duplicate"
)

// IsError tells what is broken from what could be better.
func (c Check) IsError() bool {
	return c == Unreadable || c == DeadLink || c == StaleAnchor || c == Cycle
}

// Err is the outcome of a run with these findings.
func Err(findings []Finding) error {
	if slices.ContainsFunc(findings, func(f Finding) bool { return f.Check.IsError() }) {
		return fault.New(fault.Failed, "correct them with `git ctx edit SLUG`", "some pages have errors")
	}
	return nil
}

// Finding is one fault of one file.
type Finding struct {
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty"`
	Check   Check  `json:"check"`
	Message string `json:"message"`
}

// Run checks every page, and gives the findings by path and line.
func Run(ctx context.Context, l *library.Library) ([]Finding, error) {
	p := l.Home
	findings, err := checkFiles(ctx, l)
	if err != nil {
		return nil, err
	}
	duplicates, err := p.Catalog.Duplicates(ctx)
	if err != nil {
		return nil, err
	}
	for _, d := range duplicates {
		findings = append(findings, Finding{d.Page.Path(), 0, NearDuplicate,
			"nearly the same text as " + d.Of.Path() + ": merge them, or let one supersede the other"})
	}
	cycles, err := p.Catalog.Cycles(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range cycles {
		findings = append(findings, Finding{c.From.Path(), 0, Cycle,
			"supersedes " + c.To.Path() + ", which leads back here: a cycle retires nothing, so take one of its names out"})
	}
	stale, err := l.Stale(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range stale {
		for _, a := range s.Anchors {
			if a.State.Stale() {
				findings = append(findings, Finding{s.Path, 0, StaleAnchor,
					fmt.Sprintf("%.200q is %s: update the page, or run `git ctx verify %s`", a.Ref, a.State, s.Slug)})
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line)) })
	return findings, nil
}

// checkFiles runs the checks that look at one page at a time.
func checkFiles(ctx context.Context, l *library.Library) ([]Finding, error) {
	p := l.Home
	snapshot, err := p.Files.Scan()
	if err != nil {
		return nil, err
	}
	strays, err := p.Files.Strays()
	if err != nil {
		return nil, err
	}
	findings := lists.Map(strays, func(stray page.ParseError) Finding { return Finding{stray.Path, 0, Unreadable, stray.Cause} })
	links := newLinkChecker(l, snapshot)
	for _, file := range snapshot.Files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		data, err := p.Files.Read(file.Ref)
		var parsed *page.Page
		if err == nil {
			parsed, err = page.Parse(file.Ref, data)
		}
		if bad, ok := errors.AsType[*page.ParseError](err); ok {
			findings = append(findings, Finding{bad.Path, bad.Line, Unreadable, bad.Cause})
		} else if err != nil {
			findings = append(findings, Finding{file.Ref.Path(), 0, Unreadable, err.Error()})
		} else {
			findings = append(append(findings, links.check(parsed, data)...), advise(parsed)...)
		}
	}
	return findings, nil
}

func advise(p *page.Page) []Finding {
	var findings []Finding
	if p.Summary == "" {
		findings = append(findings, Finding{p.Path(), 0, NoSummary, "add a reasoning_summary that states the conclusion"})
	}
	if (p.Type == page.Concept || p.Type == page.Analysis) && len(p.Sources) == 0 && !slices.ContainsFunc(markdown.Sections(p.Body), givesReasons) {
		findings = append(findings, Finding{p.Path(), 0, NoReasoning, `add an "## Agent Reasoning" section on what was weighed, or name a source page`})
	}
	return findings
}

// givesReasons also knows the headings of the usual ADR and RFC templates.
func givesReasons(s markdown.Section) bool {
	heading := strings.ToLower(s.Heading)
	return slices.ContainsFunc([]string{
		"reason", "rationale", "why", "alternative", "rejected", "options", "trade", "consequences", "context", "motivation", "discussion",
	}, func(word string) bool { return strings.Contains(heading, word) })
}
