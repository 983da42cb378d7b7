package tests

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

// scale is a count that an environment variable raises for a long run.
func scale(variable string, quick int) int {
	if n, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		return n
	}
	return quick
}

// TestRandomTeamLosesNothing runs CTX_SEQUENCES seeded sequences.
func TestRandomTeamLosesNothing(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	var members []*testkit.Member
	for _, name := range []string{"ana", "ben", "cy"} {
		// With no fetch in the background, a seed always plays the same way.
		m := team.Clone(name).WithEnv(noFetch)
		// A relative address lets each sequence work on a copy of the team.
		m.Git("remote", "set-url", "origin", "../../acme-api.git")
		m.Ctx("init", "--remote", "origin", "--no-hooks", "--no-mcp")
		m.WriteFile(".contexo/config.toml", "remote = \"origin\"\nactivity = false\n")
		members = append(members, m)
	}
	for seed := range scale("CTX_SEQUENCES", 12) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			dir := testkit.TempDir(t)
			if err := os.CopyFS(dir, os.DirFS(team.Dir)); err != nil {
				t.Fatal(err)
			}
			s := &sequence{t: t, random: rand.New(rand.NewPCG(uint64(seed), 0)), model: newEditModel(), desks: map[string]*desk{}}
			for _, m := range members {
				s.members = append(s.members, m.For(t).In(filepath.Join(dir, m.Name, "acme-api")))
				s.desks[m.Name] = &desk{buffers: map[string]string{}, savedOver: map[string]string{}}
			}
			s.play()
		})
	}
}

type sequence struct {
	t       *testing.T
	random  *rand.Rand
	model   *editModel
	members []*testkit.Member
	desks   map[string]*desk
	log     []string
}

func (s *sequence) play() {
	first := s.members[0]
	for _, slug := range []string{"a", "b"} {
		s.run(first.WithInput(s.model.newBody()), "write", slug, "--type", "concept")
	}
	s.run(first, "push")
	for _, m := range s.members[1:] {
		s.run(m, "pull")
	}
	for range 28 {
		s.step(s.members[s.random.IntN(len(s.members))])
	}
	s.converge()
	s.check()
}

func (s *sequence) fail(format string, args ...any) {
	s.t.Helper()
	s.t.Fatalf("%s\n\n%s", fmt.Sprintf(format, args...), strings.Join(s.log, "\n"))
}

// run reports whether the command was acknowledged. Only a conflict may stop one.
func (s *sequence) run(m *testkit.Member, args ...string) bool {
	r := m.Run("git-ctx", args...)
	s.log = append(s.log, fmt.Sprintf("%s$ %s\n%s", m.Name, strings.Join(args, " "), r.Output()))
	if r.Code != 0 && r.Code != 3 && (args[0] != "mv" || !strings.Contains(r.Stderr, "already exists")) {
		s.fail("exit %d", r.Code)
	}
	return r.Code == 0
}

func pagesOf(m *testkit.Member) map[string]string {
	pages := map[string]string{}
	files, _ := filepath.Glob(m.Path(conceptFile("*")))
	for _, file := range files {
		pages[strings.TrimSuffix(filepath.Base(file), ".md")] = m.ReadFile(file)
	}
	return pages
}

func (s *sequence) step(m *testkit.Member) {
	pages := pagesOf(m)
	slug := string(rune('a' + s.random.IntN(3)))
	text, exists := pages[slug]
	_, body, _ := strings.Cut(text, "\n---\n")
	slot := modelSlots[1+s.random.IntN(2)]
	desk := s.desks[m.Name]
	switch roll := s.random.IntN(140); {
	case roll >= 135:
		s.clean(m)
	case roll >= 115:
		s.useAgent(m, slug, slot)
	case roll >= 105:
		s.useEditor(m, slug, slot)
	case roll < 22:
		if !s.run(m, "push", "--yes") && s.random.IntN(2) == 0 {
			s.resolve(m)
		}
	case roll < 34:
		if !s.run(m, "pull") && s.random.IntN(2) == 0 {
			s.resolve(m)
		}
	case roll < 39:
		s.log = append(s.log, m.Name+" loses the state and the cache")
		m.Remove(".contexo/.sync")
		m.Remove(".git/contexo/ctx/cache")
		if s.random.IntN(2) == 0 {
			m.WriteFile(".contexo/.sync/state.json", "")
		}
	case !exists:
		s.run(m.WithInput(s.model.newBody()), "write", slug, "--type", "concept")
	case roll < 54:
		if desk.savedOver[slug] != "" {
			body = text // a body alone would replace, on purpose, what the editor never saw
		}
		s.model.attempt(func() bool {
			body, _ = s.model.overwrite(body, slot)
			return s.run(m.WithInput(body), "write", slug, "--type", "concept")
		})
	case roll < 70:
		s.editByHand(m, slug, func(text string) string { return s.model.overtype(text, slot) })
	case roll < 86:
		s.editByHand(m, slug, s.model.addNote)
	case roll < 92:
		s.run(m, "rm", slug)
		s.model.retireAll(text + desk.savedOver[slug])
	case roll >= 100:
		s.editByHand(m, slug, s.model.confide)
	default:
		s.run(m, "mv", slug, string(rune('a'+(int(slug[0]-'a')+1+s.random.IntN(3))%4)))
	}
}

func (s *sequence) resolve(m *testkit.Member) {
	var state struct{ Conflicts []string }
	if err := json.Unmarshal([]byte(m.ReadFile(".contexo/.sync/state.json")), &state); err != nil || len(state.Conflicts) == 0 {
		s.fail("a conflict was reported, but state.json has none: %v", err)
	}
	for _, file := range state.Conflicts {
		slug := strings.TrimSuffix(path.Base(file), ".md")
		pages, theirs := pagesOf(m), m.Run("git", "-C", ".contexo", "show", "HEAD:"+file).Stdout
		side := []string{"--mine", "--theirs"}[s.random.IntN(2)]
		s.run(m, "resolve", slug, side)
		// The reply names the file, which a pending mv has given another name.
		mine := pages[strings.TrimSuffix(path.Base(s.log[len(s.log)-1]), ".md\n")]
		if side == "--mine" {
			s.model.overrule(mine, theirs)
		} else {
			s.model.overrule(theirs, mine)
		}
	}
}

func (s *sequence) converge() {
	for _, m := range s.members {
		s.shareThePrivatePages(m)
		if !s.run(m, "push", "--yes") {
			s.resolve(m)
			if !s.run(m, "push", "--yes") {
				s.fail("still in conflict after resolving")
			}
		}
	}
	for _, m := range s.members[:len(s.members)-1] {
		if !s.run(m, "pull") {
			s.fail("a conflict with no local edits")
		}
	}
}

func (s *sequence) check() {
	final := pagesOf(s.members[0])
	history := s.members[0].Git("-C", "../../acme-api.git", "log", "-p", "--no-renames", "refs/ctx/main")
	tip := s.members[0].Git("-C", "../../acme-api.git", "rev-parse", "refs/ctx/main")
	restorable := history
	for _, m := range s.members {
		if !maps.Equal(pagesOf(m), final) {
			s.fail("%s has %v\nbut %s has %v", m.Name, pagesOf(m), s.members[0].Name, final)
		}
		if status := m.Git("-C", ".contexo", "status", "--porcelain=2", "--branch"); strings.Count(status, "\n") != 2 || !strings.Contains(status, tip) {
			s.fail("%s does not match the server at %s%s", m.Name, tip, status)
		}
		restorable += m.Run("git", "-C", ".contexo", "grep", "-h", "tok", "refs/ctx/local/undo").Stdout
	}
	if strings.Contains(history, "<<<<<<<") {
		s.fail("a conflict marker reached the server")
	}
	if strings.Contains(history, confidence) || strings.Contains(history, privateMark) {
		s.fail("a private page reached the server")
	}
	current := strings.Join(slices.Collect(maps.Values(final)), "")
	for _, token := range s.model.tokens() {
		switch present := strings.Contains(current, token); {
		case !present && !s.model.retired[token]:
			s.fail("%s was lost; the pages are %v", token, final)
		case !present && !s.model.destroyed[token] && !strings.Contains(restorable, token):
			s.fail("%s cannot be restored", token)
		case present && s.model.destroyed[token] && !s.model.resolved && !strings.Contains(history, "Ctx-Rename"):
			s.fail("%s came back; the pages are %v", token, final)
		}
	}
}
