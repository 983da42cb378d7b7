package main

import (
	"context"
	"fmt"
	"hash/crc32"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/scripts/beir"
)

// set is one project's pages, and tasks that some of them would help with.
type set struct {
	name  string
	pages []page.Page
	tasks []task
}

type task struct {
	prompts [forms]string // a set may lack a form
	helpful []int         // indexes in pages
	own     int           // the page that was made of the same text, or -1
}

type form int

const (
	short form = iota // one line
	long              // a whole commit message or bug report
	forms
)

// add makes a page whose slug says nothing.
func (s *set) add(title, body string) int {
	const longest = 64 << 10
	ref := page.Ref{Type: page.Concept, Slug: page.Slug(fmt.Sprintf("d%dx", len(s.pages)))}
	s.pages = append(s.pages, page.Page{Ref: ref, Summary: title, Body: strings.ToValidUTF8(body[:min(len(body), longest)], "")})
	return len(s.pages) - 1
}

// addTask leaves out a task with next to no body, so that both forms have the same tasks.
func (s *set) addTask(title, body string, own int, helpful []int) {
	if len(helpful) > 0 && len(strings.Fields(body)) >= 20 {
		s.tasks = append(s.tasks, task{[forms]string{title, title + "\n\n" + body}, helpful, own})
	}
}

// halfOf goes by the helpful page, so that no page is an answer in both halves.
func (s *set) halfOf(t task) half {
	p := s.pages[t.helpful[0]]
	return halfOf(p.Summary + p.Body)
}

type half int

const (
	tuning half = iota
	heldOut
)

func halfOf(text string) half { return half(crc32.ChecksumIEEE([]byte(text)) >> 8 & 1) }

// readSet takes NAME=KIND:PATH.
func readSet(ctx context.Context, argument string) (*set, error) {
	name, rest, _ := strings.Cut(argument, "=")
	kind, path, _ := strings.Cut(rest, ":")
	s := &set{name: name}
	switch kind {
	case "commits":
		return s, s.readCommits(ctx, path)
	case "adr":
		return s, s.readDecisions(ctx, path)
	case "issues":
		return s, s.readIssues(path)
	case "duplicates":
		return s, s.readDuplicates(path)
	case "beir":
		return s, s.readCollection(path)
	}
	return nil, fmt.Errorf("%q is not NAME=KIND:PATH, with a kind of commits, adr, issues, duplicates or beir", argument)
}

func (s *set) readCollection(dir string) error {
	c, err := beir.Read(dir)
	if err != nil {
		return err
	}
	for _, d := range c.Documents {
		s.add(d.Title, d.Text)
	}
	for _, q := range c.Queries {
		t := task{prompts: [forms]string{short: q.Text}, own: -1}
		for i, d := range c.Documents {
			if c.Grades[q.ID][d.ID] > 0 {
				t.helpful = append(t.helpful, i)
			}
		}
		if len(t.helpful) > 0 {
			s.tasks = append(s.tasks, t)
		}
	}
	return nil
}
