package tests

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gitctx/tests/testkit"
)

// desk is what one member of a random team has open, and so holds old copies.
type desk struct {
	// buffers are in an editor that never reloads; savedOver is what their saves replaced.
	buffers, savedOver map[string]string
	// Only the first connection pulls and pushes, so only that one is shown conflicts.
	connections [2]connection
}

type connection struct {
	agent      *testkit.Agent
	slug, read string
}

func (s *sequence) note(m *testkit.Member, did, slug, text string) {
	s.log = append(s.log, fmt.Sprintf("%s %s %s: %v, private: %v", m.Name, did, slug, tokenPattern.FindAllString(text, -1), strings.Contains(text, privateMark)))
}

func (s *sequence) clean(m *testkit.Member) {
	s.run(m, "ls") // a hand edit is safe once it has been seen
	before := pagesOf(m)
	s.log = append(s.log, m.Name+"$ git clean -ffdx")
	m.Git("clean", "-qffdx")
	s.run(m, "ls")
	if after := pagesOf(m); !maps.Equal(after, before) {
		s.fail("%s had %v\nand now has %v", m.Name, before, after)
	}
}

// useEditor opens a page and lets the world move on, or saves one that was left open.
func (s *sequence) useEditor(m *testkit.Member, slug, slot string) {
	buffers := s.desks[m.Name].buffers
	if open := slices.Sorted(maps.Keys(buffers)); len(open) > 0 {
		slug = open[0]
	} else if text, ok := pagesOf(m)[slug]; ok {
		buffers[slug] = text
		s.note(m, "opens", slug, text)
		other := s.members[s.random.IntN(len(s.members))]
		if _, ok := pagesOf(other)[slug]; ok && other != m {
			s.editByHand(other, slug, s.model.addNote)
			s.run(other, "push", "--yes")
		}
		s.run(m, "pull")
	}
	if _, open := buffers[slug]; open && s.random.IntN(2) == 0 {
		s.editByHand(m, slug, func(text string) string { return s.model.overtype(text, slot) })
	}
}

// editByHand starts from the editor's buffer, if the page is open.
func (s *sequence) editByHand(m *testkit.Member, slug string, edit func(string) string) {
	desk, onDisk := s.desks[m.Name], pagesOf(m)[slug]
	opened, open := desk.buffers[slug]
	if !open {
		opened = onDisk
	}
	text := edit(opened)
	s.note(m, "edits", slug, text)
	m.WriteFile(conceptFile(slug), text)
	if open {
		desk.buffers[slug] = text
		desk.savedOver[slug] += onDisk
		s.model.saveLate(opened, text, desk.savedOver[slug], onDisk, m.Run("git", "-C", ".contexo", "grep", "-h", "tok", "HEAD").Stdout)
	}
}

// useAgent has a connection read a page, or write the one that it read earlier.
func (s *sequence) useAgent(m *testkit.Member, slug, slot string) {
	number := s.random.IntN(2)
	c := &s.desks[m.Name].connections[number]
	if c.agent == nil {
		c.agent = m.Agent()
	}
	call := func(tool string, args testkit.Args) (string, bool) {
		text, failed := c.agent.Try(tool, args)
		s.log = append(s.log, fmt.Sprintf("%s's connection %d> %s %v %v\n%.300s", m.Name, number, tool, args["slug"], tokenPattern.FindAllString(fmt.Sprint(args["body"]), -1), text))
		return text, !failed
	}
	if c.slug == "" {
		if number == 0 {
			call("ctx_pull", nil)
		}
		text, ok := call("ctx_read", testkit.Args{"slug": slug})
		if !ok {
			return
		}
		c.slug, c.read = slug, text
		if s.random.IntN(2) == 0 {
			return
		}
	}
	slug, c.slug = c.slug, ""
	if _, exists := pagesOf(m)[slug]; !exists {
		s.model.resolved = true // the old copy is all that is left of it
	}
	s.model.attempt(func() bool {
		before, after, _ := strings.Cut(c.read, "- first\n")
		body := s.model.addNote(before+"- first\n") + after
		if number == 1 {
			body, _ = s.model.overwrite(body, slot)
		}
		reply, ok := call("ctx_write_page", testkit.Args{"slug": slug, "type": "concept", "body": body})
		if strings.Contains(reply, "resolved its conflict") {
			if number == 1 {
				s.fail("a connection resolved a conflict that it was never shown")
			}
			s.model.overrule(body, m.Run("git", "-C", ".contexo", "show", "HEAD:wiki/concepts/"+slug+".md").Stdout)
		}
		return ok
	})
	if number == 0 {
		call("ctx_push", nil)
	}
}

// shareThePrivatePages takes off their marks, after a last push that must leave them out.
func (s *sequence) shareThePrivatePages(m *testkit.Member) {
	if !strings.Contains(pageFiles(m)+fmt.Sprint(s.desks[m.Name].savedOver), privateMark) {
		return
	}
	s.run(m, "push", "--yes")
	if !s.run(m, "pull") {
		s.resolve(m)
	}
	for slug, text := range pagesOf(m) {
		if strings.Contains(text, privateMark) {
			s.note(m, "shares", slug, text)
			saveConcept(m, slug, strings.NewReplacer(privateMark, "", confidence, "- shared").Replace(text))
		}
	}
}
