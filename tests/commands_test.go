package tests

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

// needs is what must be around a command for it to work.
type needs int

const (
	needsProject needs = iota
	needsRepository
	needsNothing
)

// commandUses has a right use of every command, in a project with the page "trials".
var commandUses = map[string]struct {
	args  string
	needs needs
	json  string // how the output of --json opens, if there is that flag
}{
	"pull":            {json: "{"},
	"push":            {args: "--dry-run", json: "{"},
	"status":          {json: "{"},
	"resolve":         {},
	"write":           {args: "fresh --type concept", json: "{"},
	"edit":            {args: "trials"},
	"mv":              {args: "old-name new-name"},
	"rm":              {args: "spare"},
	"restore":         {args: "trials", json: "["},
	"import":          {args: ". --dry-run", json: "["},
	"lint":            {json: "["},
	"search":          {args: "nowhere", json: "[]"},
	"show":            {args: "trials", json: "{"},
	"ls":              {args: "--tag unused", json: "[]"},
	"recall":          {args: "nowhere", json: "[]"},
	"web":             {},
	"why":             {args: "notes.md", json: "[]"},
	"stale":           {json: "[]"},
	"verify":          {args: "trials", json: "{"},
	"log":             {args: "--type source", json: "[]"},
	"activity":        {json: "["},
	"history":         {args: "trials", json: "["},
	"diff":            {args: "trials", json: "{"},
	"evolution":       {args: "trials", json: "["},
	"blame":           {args: "trials", json: "["},
	"init":            {needs: needsRepository},
	"remote":          {json: "{"},
	"remote set":      {args: "origin"},
	"completion":      {args: "bash", needs: needsNothing},
	"hooks":           {needs: needsNothing},
	"hooks install":   {needs: needsRepository, json: "["},
	"hooks uninstall": {args: "--tool codex", needs: needsRepository, json: "["},
	"hooks status":    {needs: needsRepository, json: "["},
	"mcp":             {needs: needsNothing},
	"mcp install":     {needs: needsRepository, json: "["},
	"mcp uninstall":   {args: "--tool codex", needs: needsRepository, json: "["},
	"mcp status":      {needs: needsRepository, json: "["},
	"mcp guide":       {needs: needsNothing, json: "["},
	"capture":         {needs: needsNothing},
	"capture status":  {json: "[]"},
	"doctor":          {json: "["},
	"detach":          {needs: needsRepository},
	"version":         {needs: needsNothing, json: "{"},
	"help":            {args: "push", needs: needsNothing},
}

// helpTexts walks the lists of commands in the help, and gives each command's own.
func helpTexts(m *testkit.Member, parent string) map[string]string {
	texts := map[string]string{parent: m.Ctx(strings.Fields(parent + " -h")...)}
	_, lists, _ := strings.Cut(texts[parent], "\nUsage:\n")
	for _, row := range regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(lists, -1) {
		maps.Copy(texts, helpTexts(m, strings.TrimSpace(parent+" "+row[1])))
	}
	delete(texts, "")
	return texts
}

func TestEveryCommandBehavesAlike(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	outsider, newcomer, dev := team.Outsider("outsider"), team.Clone("newcomer"), team.Join("dev")
	dev.WriteFile("billing/trial.go", "package billing\n")
	dev.WriteFile("billing/notes.md", "Some notes.\n")
	dev.Write("trials", "concept", "## Decision\n\nThirty days.\n", "--code", "billing/trial.go")
	dev.Write("old-name", "entity", "A queue.\n")
	dev.Write("spare", "entity", "A worker.\n")
	dev.Ctx("push")

	helps := helpTexts(outsider, "")
	names := slices.Sorted(maps.Keys(helps))
	testkit.Equal(t, strings.Join(names, ", "), strings.Join(slices.Sorted(maps.Keys(commandUses)), ", "))
	// The others need the wiring that detach takes out, and init puts it back.
	names = append(slices.DeleteFunc(names, func(name string) bool { return name == "detach" || name == "init" }), "detach", "init")
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			use := commandUses[name]
			args := strings.Fields(name + " " + use.args)
			outsider, dev := outsider.For(t), dev.For(t).In("billing").WithEnv("GIT_EDITOR=true").WithInput("A body.\n")

			testkit.Contains(t, helps[name], "\n  git ctx "+name)
			testkit.Contains(t, dev.Fails(2, strings.Fields(name+" --bogus")...), "error: unknown flag: --bogus\nfix: ", "`git ctx "+name+" -h`")
			if use.needs == needsNothing {
				outsider.Ctx(args...)
			} else {
				testkit.Contains(t, outsider.Fails(1, args...), "not inside a git repository\n", "fix: change to your repository")
			}
			if use.needs == needsProject {
				testkit.Contains(t, newcomer.For(t).Fails(1, args...), "fix: run `git ctx init`\n")
			}

			testkit.Equal(t, strings.Contains(helps[name], " --json "), use.json != "")
			if use.json != "" {
				out := dev.Ctx(append(args, "--json")...)
				if !json.Valid([]byte(out)) || !strings.HasPrefix(out, use.json) {
					t.Errorf("want only JSON that opens with %s, got\n%s", use.json, out)
				}
			} else if name != "web" {
				dev.Ctx(args...)
			}
		})
	}
}

func TestMistakesNameTheirFix(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Join("dev")
	dev.Write("trials", "concept", "## Decision\n\nThirty days.\n")
	for _, mistake := range []struct {
		line string
		code int
		want string
	}{
		{"pull origin main", 2, "unexpected argument \"origin\"\nfix: the form is `git ctx pull`"},
		{"diff trials HEAD~", 2, "unexpected argument \"HEAD~\"\nfix: the form is `git ctx diff SLUG`"},
		{"mv trials", 2, "an argument is missing\nfix: the form is `git ctx mv SLUG NEW-SLUG`"},
		{"search", 2, "`git ctx search QUERY`"},
		{"completion tcsh", 2, "bash|zsh|fish"},
		{"help psuh", 2, "Did you mean this?\n\tpush"},
		{"ls --type concepts", 2, "use concept, entity, analysis or source\nfix: see `git ctx ls -h`"},
		{"edit refunds", 1, "`git ctx edit refunds --type concept`"},
		{"show trails", 1, "`git ctx search trails`"},
		{"show trials --section Why", 1, `the page has "Decision"`},
		{"show wiki/entities/trials.md", 1, "no page"},
		{"show wiki/concepts/trials.md --type entity", 2, "invalid slug"},
		{"import nowhere", 1, "not a folder"},
	} {
		testkit.Contains(t, dev.Fails(mistake.code, strings.Fields(mistake.line)...), "error: ", "\nfix: ", mistake.want)
	}
}

// Status, push and pull print paths, which people paste into the next command.
func TestAPathNamesAPage(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Join("dev")
	dev.Write("queue", "concept", "Why we queue.\n")
	dev.Write("queue", "entity", "The queue itself.\n")

	pushed := dev.Ctx("push", "wiki/entities/queue.md")
	testkit.Contains(t, pushed, "wiki/entities/queue.md", "Pushed 1 page(s)")
	testkit.Contains(t, dev.Ctx("show", ".contexo/wiki/concepts/queue.md"), "Why we queue.")
	testkit.Contains(t, dev.Ctx("history", "wiki/entities/queue.md"), "(created)")
	testkit.Contains(t, dev.Ctx("rm", "wiki/entities/queue.md"), "Removed wiki/entities/queue.md")
	testkit.Contains(t, dev.Ctx("restore", "wiki/entities/queue.md"), "Restored wiki/entities/queue.md")
}

func TestBadFlagValuesSayWhatIsWanted(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Outsider("dev")
	testkit.Contains(t, dev.Fails(2, "web", "--port", "x"), "--port", "want a whole number")
	testkit.Contains(t, dev.Fails(2, "web", "--port", "70000"), "from 0 to 65535")
	testkit.Contains(t, dev.Fails(2, "ls", "--json=maybe"), "must be true or false")
}

func TestStatusOffersNoPushForAPageInConflict(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana, ben := team.Join("ana"), team.Join("ben")
	ana.Write("trials", "concept", "Fourteen days.\n")
	ana.Ctx("push")
	ben.Ctx("pull")
	ana.Write("trials", "concept", "Thirty days.\n")
	ana.Ctx("push", "--yes")
	ben.Write("trials", "concept", "Seven days.\n")
	ben.Fails(3, "pull")
	status := ben.Ctx("status")
	testkit.Contains(t, status, "In conflict (`git ctx resolve`)", "wiki/concepts/trials.md")
	testkit.Lacks(t, status, "git ctx push")
}
