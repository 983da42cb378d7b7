package tests

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gitctx/plumbing/text/secrets/secretstest"
	"gitctx/tests/testkit"
)

type outcome string

const (
	succeeds outcome = "success"
	fails    outcome = "failure"
	// A conflict is exit 3 for a script, and for an agent a question to answer.
	conflicts outcome = "conflict"
)

type preparation func(team *testkit.Team, ana *testkit.Member)

// scenario is one request, as a command line and as a tool call. Ana has pushed the page "plan".
type scenario struct {
	before  preparation
	command string
	input   string
	tool    string
	args    testkit.Args
	want    outcome
	// says is in both answers.
	says string
}

func writing(slug, kind, body string, want outcome, says string) scenario {
	return scenario{
		command: "write " + slug + " --type " + kind, input: body,
		tool: "ctx_write_page", args: testkit.Args{"slug": slug, "type": kind, "body": body}, want: want, says: says,
	}
}

func pushing(slug string, before preparation, want outcome, says string) scenario {
	return scenario{before, "push --yes " + slug, "", "ctx_push", testkit.Args{"slugs": []string{slug}}, want, says}
}

func reading(command, tool, slug string, want outcome, says string) scenario {
	return scenario{nil, command + " " + slug, "", tool, testkit.Args{"slug": slug}, want, says}
}

func (s scenario) after(before preparation) scenario {
	s.before = before
	return s
}

func (s scenario) with(flags string, args testkit.Args) scenario {
	s.command += " " + flags
	maps.Copy(s.args, args)
	return s
}

func scenarios() map[string]scenario {
	type args = testkit.Args
	secret := secretstest.Credentials(1)[0].Text
	byHand := func(slug, text string) preparation {
		return func(_ *testkit.Team, ana *testkit.Member) { saveConcept(ana, slug, text) }
	}
	both := func(old, mine string) preparation {
		return func(team *testkit.Team, ana *testkit.Member) {
			pushEdit(joinUnwired(team, "ben"), "Ten", "Twenty")
			ana.Replace(conceptFile("plan"), old, mine)
		}
	}
	inConflict := func(team *testkit.Team, ana *testkit.Member) {
		both("Ten", "Five")(team, ana)
		ana.Fails(3, "pull")
	}
	anchored := func(text string) preparation {
		return func(_ *testkit.Team, ana *testkit.Member) {
			ana.Write("plan", "concept", planBody, "--code", "README.md")
			if ana.WriteFile("README.md", text); text == "" {
				ana.Remove("README.md")
			}
		}
	}
	twin := func(_ *testkit.Team, ana *testkit.Member) { ana.Write("plan", "entity", "The planner.\n") }
	offline := func(team *testkit.Team, ana *testkit.Member) {
		ana.Write("new", "concept", "Text.\n")
		ana.Remove(team.Remote + "/HEAD")
	}
	editing := func(command string, more args, want outcome, says string) scenario {
		return scenario{nil, command, "", "ctx_edit_page", more, want, says}
	}
	pulling := func(before preparation, want outcome, says string) scenario {
		return scenario{before, "pull", "", "ctx_pull", args{}, want, says}
	}
	return map[string]scenario{
		"write a new page": writing("new", "entity", "Text.\n", succeeds, "wiki/entities/new.md"),
		"write with every key": writing("new", "concept", "Text.\n", succeeds, "").with(
			"--summary Short --tag Billing --related plan --source talk --supersedes plan --code README.md",
			args{"reasoning_summary": "Short", "tags": []string{"Billing"}, "related": []string{"plan"}, "sources": []string{"talk"}, "supersedes": []string{"plan"}, "code": []string{"README.md"}}),
		"rewrite":                      writing("plan", "concept", "## Limit\n\nNone.\n", succeeds, "Owner"),
		"write a blank body":           writing("plan", "concept", " \n", fails, "the body is empty"),
		"write an invisible body":      writing("plan", "concept", "\u200b\u2060\n", fails, "the body is empty"),
		"write only frontmatter":       writing("plan", "concept", "---\ntags: [a]\n---\n", fails, "the body is empty"),
		"write broken frontmatter":     writing("plan", "concept", "---\ncreated: nonsense\n---\nText.\n", fails, "line 2"),
		"write a credential":           writing("plan", "concept", secret, fails, "credential"),
		"write too much":               writing("plan", "concept", strings.Repeat("word ", 220_000), fails, "limit"),
		"write to a bad slug":          writing("../up", "concept", "Text.\n", fails, "invalid slug"),
		"write to a slug's other case": writing("Plan", "concept", "Text.\n", fails, "only by case"),
		"write to a bad type":          writing("new", "poem", "Text.\n", fails, "concept"),
		"write about missing code":     writing("new", "concept", "Text.\n", fails, "nowhere.go").with("--code nowhere.go", args{"code": []string{"nowhere.go"}}),

		"rename":               editing("mv plan roadmap", args{"slug": "plan", "action": "rename", "new_slug": "roadmap"}, succeeds, "roadmap").after(byHand("notes", "See [[plan]].\n")),
		"rename over a page":   editing("mv plan notes", args{"slug": "plan", "action": "rename", "new_slug": "notes"}, fails, "notes").after(byHand("notes", "Mine.\n")),
		"rename to a bad slug": editing("mv plan ../up", args{"slug": "plan", "action": "rename", "new_slug": "../up"}, fails, "invalid slug"),
		"delete":               editing("rm plan", args{"slug": "plan", "action": "delete"}, succeeds, "Removed"),
		"delete nothing":       editing("rm none", args{"slug": "none", "action": "delete"}, fails, "no page"),
		"delete one of twins":  editing("rm plan", args{"slug": "plan", "action": "delete"}, fails, "as concept and as entity").after(twin),
		"verify":               editing("verify plan", args{"slug": "plan", "action": "verify"}, succeeds, "README.md").after(anchored("# renamed\n")),
		"verify gone code":     editing("verify plan", args{"slug": "plan", "action": "verify"}, fails, "is gone").after(anchored("")),
		"resolve with theirs":  editing("resolve plan --theirs", args{"slug": "plan", "resolve": "theirs"}, succeeds, "Resolved").after(inConflict),
		"resolve no conflict":  editing("resolve plan --theirs", args{"slug": "plan", "resolve": "theirs"}, fails, "conflict"),

		"push a new page":       pushing("new", byHand("new", "Text.\n"), succeeds, "Pushed 1 page(s)"),
		"push a merge":          pushing("plan", both("Nobody yet", "Ana"), succeeds, "Pushed 1 page(s)"),
		"push a deletion":       pushing("plan", func(_ *testkit.Team, ana *testkit.Member) { ana.Ctx("rm", "plan") }, succeeds, "DELETE"),
		"push no change":        pushing("plan", nil, succeeds, "Nothing"),
		"push no page":          pushing("none", nil, fails, "none"),
		"push a broken page":    pushing("new", byHand("new", "---\ncreated: nonsense\n---\nText.\n"), fails, "was not sent"),
		"push conflict markers": pushing("new", byHand("new", "<<<<<<< mine\na\n=======\nb\n>>>>>>> theirs\n"), fails, "was not sent"),
		"push a private page":   pushing("new", byHand("new", "---\nprivate: true\n---\nText.\n"), fails, "was not sent"),
		"push a credential":     pushing("new", byHand("new", secret), fails, "credential"),
		"push into a conflict":  pushing("plan", both("Ten", "Five"), conflicts, "plan"),
		"push offline":          pushing("new", offline, fails, ""),
		"push a broken page beside a conflict": {func(team *testkit.Team, ana *testkit.Member) {
			inConflict(team, ana)
			saveConcept(ana, "new", "---\ncreated: nonsense\n---\nText.\n")
		}, "push --yes new plan", "", "ctx_push", args{"slugs": []string{"new", "plan"}}, conflicts, "new.md"},
		"rehearse":               pushing("new", byHand("new", "Text.\n"), succeeds, "NEW").with("--dry-run", args{"dry_run": true}),
		"rehearse a broken page": pushing("new", byHand("new", "---\ncreated: nonsense\n---\nText.\n"), fails, "was not sent").with("--dry-run", args{"dry_run": true}),

		"pull a merge":    pulling(both("Nobody yet", "Ana"), succeeds, "plan"),
		"pull a conflict": pulling(both("Ten", "Five"), conflicts, "plan"),
		"pull offline":    pulling(offline, fails, ""),
		"pull in full":    pulling(func(_ *testkit.Team, ana *testkit.Member) { ana.Remove(conceptFile("plan")) }, succeeds, "plan").with("--full", args{"full": true}),
		"status":          {inConflict, "status", "", "ctx_status", args{}, succeeds, "plan"},

		"read by path":       reading("show", "ctx_read", "wiki/concepts/plan.md", succeeds, "Ten a minute."),
		"read nothing":       reading("show", "ctx_read", "none", fails, "no page"),
		"read one of twins":  reading("show", "ctx_read", "plan", fails, "as concept and as entity").after(twin),
		"read a broken page": reading("show", "ctx_read", "new", fails, "not a date").after(byHand("new", "---\ncreated: nonsense\n---\nText.\n")),
		"read no section":    reading("show", "ctx_read", "plan", fails, "Price").with("--section Price", args{"section": "Price"}),
		"history":            reading("history", "ctx_history", "plan", succeeds, "created"),
		"history of nothing": reading("history", "ctx_history", "none", fails, "none"),
		"diff":               reading("diff", "ctx_diff", "plan", succeeds, "Ten a minute."),
		"search":             {nil, "search minute", "", "ctx_search", args{"query": "minute"}, succeeds, "plan (concept)"},
		"why":                {anchored("# renamed\n"), "why README.md", "", "ctx_why", args{"path": "README.md"}, succeeds, "stale"},
		"why outside":        {nil, "why ../other.go", "", "ctx_why", args{"path": "../other.go"}, fails, "other.go"},
	}
}

func (s scenario) byCommand(m *testkit.Member) (outcome, string) {
	switch r := m.WithInput(s.input).Try(strings.Fields(s.command)...); r.Code {
	case 0:
		return succeeds, r.Output()
	case 3:
		return conflicts, r.Output()
	default:
		return fails, r.Output()
	}
}

func (s scenario) byTool(m *testkit.Member) (outcome, string) {
	agent := m.Agent()
	if s.tool == "ctx_write_page" {
		agent.Call("ctx_read", readPlan) // an agent may replace only what it has read
	}
	switch text, isError := agent.Try(s.tool, s.args); {
	case isError:
		return fails, text
	case strings.Contains(text, "<MERGE_REQUIRED>"):
		return conflicts, text
	default:
		return succeeds, text
	}
}

// stamps are the keys that say when a page was written, and by which program.
var stamps = regexp.MustCompile(`(?m)^(created|updated|agent): .*\n`)

// pagesEverywhere is the member's page files, unpushed work, and the server's pages.
func pagesEverywhere(team *testkit.Team, m *testkit.Member) string {
	server := m.Run("git", "--git-dir", team.Remote, "diff-tree", "-p", "--no-commit-id", "--root", "refs/ctx/main").Stdout
	server = regexp.MustCompile(`(?m)^(index |@@|.(created|updated|agent): ).*\n`).ReplaceAllString(server, "")
	work := testkit.JSON[struct {
		New                        []struct{ Slug string } `json:"never_pushed"`
		Edited, Removed, Conflicts []struct{ Slug string }
	}](m, "status", "--no-drift")
	return stamps.ReplaceAllString(pageFiles(m), "") + server + fmt.Sprintf("%+v", work)
}

func (s scenario) prepare(t *testing.T) (*testkit.Team, *testkit.Member) {
	team := testkit.NewTeam(t)
	ana := joinUnwired(team, "ana").WithEnv(noFetch)
	ana.Write("plan", "concept", planBody)
	ana.Ctx("push")
	if s.before != nil {
		s.before(team, ana)
	}
	return team, ana
}

func (s scenario) changesNothing() bool {
	return s.want == fails || !slices.Contains([]string{"ctx_write_page", "ctx_edit_page", "ctx_push", "ctx_pull"}, s.tool)
}

func TestCommandLineAndMCPAgree(t *testing.T) {
	t.Parallel()
	// Making a team is most of the cost, so runs that must change nothing share one.
	plainTeam, plainAna := scenario{}.prepare(t)
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			team, ana := plainTeam, plainAna.For(t)
			var results []string
			for i, run := range []func(*testkit.Member) (outcome, string){s.byCommand, s.byTool} {
				if !s.changesNothing() || i == 0 && s.before != nil {
					team, ana = s.prepare(t)
				}
				untouched := pageFiles(ana)
				if got, text := run(ana); got != s.want || !strings.Contains(text, s.says) {
					t.Errorf("want %s and %q, got %s:\n%.2000s", s.want, s.says, got, text)
				}
				if s.changesNothing() {
					testkit.Equal(t, pageFiles(ana), untouched)
				}
				results = append(results, pagesEverywhere(team, ana))
			}
			testkit.Equal(t, results[1], results[0])
		})
	}
}
