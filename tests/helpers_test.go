package tests

import (
	"strings"

	"gitctx/tests/testkit"
)

// joinUnwired joins without the hooks and the settings of agent hosts.
func joinUnwired(team *testkit.Team, name string, flags ...string) *testkit.Member {
	return team.Join(name, append(flags, "--no-hooks", "--no-mcp")...)
}

func conceptFile(slug string) string { return ".contexo/wiki/concepts/" + slug + ".md" }

// saveConcept writes a page by hand.
func saveConcept(m *testkit.Member, slug, text string) {
	m.WriteFile(conceptFile(slug), text)
}

func tipOf(team *testkit.Team) string {
	return strings.TrimSpace(team.Git("rev-parse", "refs/ctx/main"))
}

func serverPage(team *testkit.Team, slug string) string {
	return team.Git("show", "refs/ctx/main:wiki/concepts/"+slug+".md")
}
