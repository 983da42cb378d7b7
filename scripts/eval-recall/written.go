package main

import (
	_ "embed"
	"strings"

	"gitctx/plumbing/page"
)

// These were written and labelled by a model.
var (
	//go:embed testdata/team.txt
	teamText string
	//go:embed testdata/small-talk.txt
	smallTalkText string
	//go:embed testdata/other-teams.txt
	otherTeamsText string
)

func linesOf(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

// teamSet is ordinary pages, asked about in one casual sentence. A page starts with
// "# slug | summary | tags | anchor", and each line that starts with "? " is a prompt.
func teamSet() *set {
	s := &set{name: "team"}
	for _, line := range linesOf(teamText) {
		last := len(s.pages) - 1
		if header, ok := strings.CutPrefix(line, "# "); ok {
			parts := strings.Split(header, " | ")
			p := page.Page{Type: page.Concept, Slug: page.Slug(parts[0]), Summary: parts[1], Tags: strings.Fields(parts[2])}
			for _, ref := range parts[3:] {
				p.Code = append(p.Code, page.Anchor{Ref: ref})
			}
			s.pages = append(s.pages, p)
		} else if prompt, ok := strings.CutPrefix(line, "? "); ok {
			s.tasks = append(s.tasks, task{[forms]string{short: prompt}, []int{last}, -1})
		} else {
			s.pages[last].Body += line + "\n"
		}
	}
	return s
}
