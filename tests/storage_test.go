package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

// pageFiles is every page on disk, by its path in .contexo.
func pageFiles(m *testkit.Member) string {
	files, _ := filepath.Glob(m.Path(".contexo/*/*/*.md"))
	var all strings.Builder
	for _, file := range files {
		all.WriteString("== " + strings.TrimPrefix(file, m.Dir) + "\n" + m.ReadFile(file))
	}
	return all.String()
}

// quietPlan is sharingPlan with no fetch in the background, which could bring
// .contexo back before the step that a test is about.
func quietPlan(t *testing.T) (ana, ben *testkit.Member) {
	t.Helper()
	_, ana, ben = sharingPlan(t)
	ana = ana.WithEnv(noFetch)
	ana.Replace(".contexo/config.toml", "activity = true", "activity = false")
	return ana, ben
}

const noFetch = "CONTEXO_DRIFT_DISABLE=1"

func shell(m *testkit.Member, script string) {
	m.Git("-c", "alias.script=!"+script, "script")
}

func TestUnfinishedWorkOutlivesItsFolder(t *testing.T) {
	ana, ben := quietPlan(t)
	for _, slug := range []string{"edited", "obsolete", "old-name"} {
		ben.Write(slug, "concept", "Shared as "+slug+".\n")
	}
	ben.Ctx("push")
	ana.Ctx("pull")
	pushEdit(ben, "Ten", "Twenty")
	ana.Replace(conceptFile("plan"), "Ten", "Thirty")
	ana.Fails(3, "pull")
	ana.Write("unpushed", "entity", "First thoughts.\n")
	ana.Write("unpushed", "entity", "Second thoughts.\n")
	ana.Ctx("rm", "obsolete")
	ana.Ctx("mv", "old-name", "new-name")
	ana.Replace(conceptFile("edited"), "Shared", "Edited")
	saveConcept(ana, "by-hand", "No frontmatter,\r\nand CRLF.\r\n")
	saveConcept(ana, "mine", privateNotes)
	saveConcept(ana, "unreadable", "---\ntags: [a\n---\nHalf typed.\n")
	captureExchange(ana, "s1", "why two invoices?", "Proration.")
	agent := ana.Agent()
	state, pages, bases := standing(ana), pageFiles(ana), stateOf(t, ana).Pages
	inGit, config := ana.In(".contexo").Git("status", "--porcelain"), ana.ReadFile(".contexo/config.toml")

	for _, round := range []struct {
		wipe string
		next func() string
	}{
		{"git clean -qffdx", func() string { return ana.Try("ls").Output() }},
		{"rm -rf .contexo", func() string { return agent.Call("ctx_read", testkit.Args{"slug": "unpushed"}) }},
		{"rm -rf .contexo/*", func() string { return agent.Call("ctx_status", nil) }},
		{"git clean -qffdX", func() string {
			captureExchange(ana, "s1", "and refunds?", "Those too.")
			testkit.Equal(t, pageFiles(ana), pages)
			return ana.Try("ls").Output()
		}},
		{"rm -rf .contexo/* .contexo/.[a-z]*", func() string { return ana.Try("init", "--no-hooks", "--no-mcp").Output() }},
	} {
		t.Log(round.wipe)
		shell(ana, round.wipe)
		testkit.Equal(t, pageFiles(ana), "")
		testkit.Contains(t, round.next(), ".contexo had been deleted")
		testkit.Equal(t, pageFiles(ana), pages)
		testkit.Contains(t, ana.ReadFile(".contexo/index.md"), "by-hand", "new-name")
		testkit.Equal(t, stateOf(t, ana).Pages["wiki/concepts/plan.md"], bases["wiki/concepts/plan.md"])
		testkit.Equal(t, ana.ReadFile(".contexo/config.toml"), config)
		testkit.Equal(t, ana.In(".contexo").Git("status", "--porcelain"), inGit)
		testkit.Contains(t, ana.ReadFile(buffersDir+"s1.jsonl"), "why two invoices?")
		testkit.Equal(t, standing(ana), state)
	}
	testkit.Contains(t, ana.ReadFile(buffersDir+"s1.jsonl"), "and refunds?")
	ana.Ctx("restore", "unpushed", "--from", undoVersionOf(t, ana, "unpushed"))
	testkit.Contains(t, ana.Ctx("show", "unpushed"), "First thoughts.")

	ana.Remove(conceptFile("unreadable"))
	ana.Ctx("resolve", "plan", "--mine")
	ana.Ctx("push", "--yes")
	ben.Ctx("pull")
	testkit.Contains(t, pageFiles(ben), "Thirty", "Edited as", "new-name.md", "by-hand.md")
	testkit.Lacks(t, pageFiles(ben), "obsolete.md", "old-name.md", "Unfinished")
}

func TestPageWrittenByHandIsKeptByWhateverSawIt(t *testing.T) {
	ana, _ := quietPlan(t)
	agent := ana.Agent()
	for slug, see := range map[string]func(*testing.T){
		"by-show":     func(t *testing.T) { ana.For(t).Ctx("show", "by-show") },
		"by-search":   func(t *testing.T) { ana.For(t).Ctx("search", "typed") },
		"by-dry-run":  func(t *testing.T) { ana.For(t).Ctx("push", "--dry-run") },
		"by-tool":     func(*testing.T) { agent.Call("ctx_search", testkit.Args{"query": "typed"}) },
		"by-resource": func(*testing.T) { agent.Read("ctx://wiki/by-resource") },
		"by-hook":     func(t *testing.T) { recalledAtStart(t, ana.For(t), "s1", "startup") },
	} {
		t.Run(slug, func(t *testing.T) {
			ana := ana.For(t)
			saveConcept(ana, slug, "Typed as "+slug+".\n")
			see(t)
			ana.Git("clean", "-qffdx")
			ana.Ctx("ls")
			testkit.Equal(t, ana.ReadFile(conceptFile(slug)), "Typed as "+slug+".\n")
		})
	}
}

func TestSaveIntoACleanedFolderIsKept(t *testing.T) {
	ana, _ := quietPlan(t)
	ana.Write("unpushed", "concept", "Only here.\n")
	buffer := ana.ReadFile(conceptFile("plan"))
	ana.Git("clean", "-qffdx")
	saveConcept(ana, "plan", buffer+"- saved afterwards\n")
	testkit.Equal(t, standing(ana), "new: unpushed\nedited: plan")
	testkit.Contains(t, pageFiles(ana), "saved afterwards", "Only here.")
}

// A job that a command has just started runs beside the `git clean` that follows it.
func TestBackgroundWorkLeavesACleaningAlone(t *testing.T) {
	ana, _ := quietPlan(t)
	for _, job := range []string{"fetch", "refresh", "pack", "receipts"} {
		ana.Remove(".contexo")
		ana.Run("git", "ctx", "background", job)
		testkit.Equal(t, ana.Exists(".contexo"), false)
	}
}

func TestUnpushedPageDeletedByHandCanBeRestored(t *testing.T) {
	ana, _ := quietPlan(t)
	ana.Write("written", "concept", "Through a command.\n")
	saveConcept(ana, "typed", "In an editor.\n")
	ana.Replace(conceptFile("plan"), "Ten", "Thirty")
	ana.Ctx("ls")
	ana.Remove(".contexo/wiki")
	for _, slug := range []string{"written", "typed", "plan"} {
		ana.Ctx("restore", slug)
	}
	testkit.Contains(t, pageFiles(ana), "Through a command.", "In an editor.", "Thirty")

	// What was deleted on purpose stays away.
	ana.Remove(conceptFile("typed"))
	ana.Ctx("ls")
	ana.Git("clean", "-qffdx")
	testkit.Equal(t, standing(ana), "new: written\nedited: plan")
}

// otherFileSystem is a folder that no file of a test can be renamed into.
func otherFileSystem(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/dev/shm", "ctx-test-")
	if err != nil {
		t.Skip("no second file system:", err)
	}
	t.Cleanup(func() { testkit.Eventually(t, "remove "+dir, func() bool { return os.RemoveAll(dir) == nil }) })
	return dir
}

// A layout is a checkout that holds .contexo, and another that shares it.
type layout func(t *testing.T, m *testkit.Member, remote string) (holder, first *testkit.Member)

func separateGitDir(dir func(*testing.T) string) layout {
	return func(t *testing.T, m *testkit.Member, remote string) (holder, first *testkit.Member) {
		m.Git("clone", "-q", "--separate-git-dir", filepath.Join(dir(t), "api.git"), remote, "first")
		return m.In("first"), m.In("first")
	}
}

func addSubmodule(m *testkit.Member, remote string) *testkit.Member {
	m.Git("config", "--global", "protocol.file.allow", "always")
	m.Git("init", "-q")
	m.Git("submodule", "-q", "add", remote, "libs/api")
	m.Commit("Add the API")
	return m.In("libs/api")
}

func TestEveryKindOfCheckoutKeepsItsStore(t *testing.T) {
	t.Parallel()
	for name, lay := range map[string]layout{
		"set up from a linked work tree": func(_ *testing.T, m *testkit.Member, remote string) (holder, first *testkit.Member) {
			m.Git("clone", "-q", remote, "main")
			m.In("main").Git("worktree", "add", "-q", "../first")
			return m.In("main"), m.In("first")
		},
		"bare": func(_ *testing.T, m *testkit.Member, remote string) (holder, first *testkit.Member) {
			m.Git("clone", "-q", "--bare", remote, "api.git")
			m.In("api.git").Git("worktree", "add", "-q", "../first", "main")
			return m.In("api.git"), m.In("first")
		},
		"submodule": func(_ *testing.T, m *testkit.Member, remote string) (holder, first *testkit.Member) {
			module := addSubmodule(m, remote)
			return module, module
		},
		"separate git directory": separateGitDir(func(t *testing.T) string { return testkit.TempDir(t) }),
		"another file system":    separateGitDir(otherFileSystem),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			team := testkit.NewTeam(t)
			ana := team.Outsider("ana").WithEnv(noFetch)
			holder, first := lay(t, ana, team.Remote)
			first.Ctx("init", "--remote", "origin", "--no-hooks", "--no-mcp")
			second := ana.In("../second")
			first.Git("worktree", "add", "-q", second.Dir)
			second.Write("unpushed", "concept", "Only here.\n")
			captureExchange(second, "s1", "why two invoices?", "Proration.")
			for _, next := range []*testkit.Member{second, first} {
				holder.Remove(".contexo")
				testkit.Contains(t, next.Ctx("show", "unpushed"), "Only here.")
				testkit.Contains(t, holder.ReadFile(buffersDir+"s1.jsonl"), "why two invoices?")
				testkit.Equal(t, holder.In(".contexo").Git("status", "--porcelain", "-uall"), "?? wiki/concepts/unpushed.md\n")
			}
			testkit.Equal(t, second.Exists(".contexo"), false)
			first.Git("worktree", "remove", second.Dir)
			first.Ctx("push")
			testkit.Contains(t, serverPage(team, "unpushed"), "Only here.")

			common := strings.TrimSpace(first.Git("rev-parse", "--path-format=absolute", "--git-common-dir"))
			first.Ctx("detach", "--purge")
			left, _ := filepath.Glob(filepath.Join(common, "*contexo*"))
			testkit.Equal(t, strings.Join(left, " "), "")
			testkit.Equal(t, holder.Exists(".contexo"), false)
			testkit.Contains(t, first.Fails(1, "ls"), "not set up")
		})
	}
}

func TestSubmoduleKeepsItsPagesThroughDeinitAndMv(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	super := team.Outsider("ana").WithEnv(noFetch)
	module := addSubmodule(super, team.Remote)
	module.Ctx("init", "--remote", "origin", "--no-mcp")
	agent := module.Agent()
	agentWrites(agent, "unpushed", "concept", "Only here.\n")
	captureExchange(module, "s1", "why two invoices?", "Proration.")

	super.Git("submodule", "-q", "deinit", "-f", "libs/api")
	// A server that is still running must not fill the folder, or git cannot check out there.
	agent.Try("ctx_status", nil)
	testkit.Equal(t, module.Exists(".contexo"), false)
	super.Git("submodule", "-q", "update", "--init")
	testkit.Contains(t, agent.Call("ctx_read", testkit.Args{"slug": "unpushed"}), "Only here.")

	super.Git("mv", "libs/api", "api")
	module = super.In("api")
	testkit.Equal(t, standing(module), "new: unpushed")
	testkit.Contains(t, module.ReadFile(buffersDir+"s1.jsonl"), "why two invoices?")
	testkit.Contains(t, module.In(".contexo").Git("status", "--porcelain", "-uall"), "unpushed.md")
}

func TestCopyOfARepositoryHasAStoreOfItsOwn(t *testing.T) {
	ana, _ := quietPlan(t)
	ana.Write("unpushed", "concept", "Only here.\n")
	captureExchange(ana, "s1", "why two invoices?", "Proration.")
	for name, script := range map[string]string{
		"with-links":     "cp -a . ../with-links",
		"links-followed": "cp -RL . ../links-followed",
		"without-links":  "cp -a . ../without-links && find ../without-links -type l -delete",
	} {
		t.Run(name, func(t *testing.T) {
			ana, copied := ana.For(t), ana.For(t).In("../"+name)
			shell(ana, script)
			copied.Write("unpushed", "concept", "Changed in the copy.\n")
			captureExchange(copied, "s1", "and in the copy?", "Another answer.")
			testkit.Contains(t, copied.Ctx("capture", "status"), "s1  2 turn(s)")
			testkit.Contains(t, copied.ReadFile(buffersDir+"s1.jsonl"), "and in the copy?")
			testkit.Lacks(t, ana.ReadFile(buffersDir+"s1.jsonl"), "in the copy")
			ana.Git("clean", "-qffdx")
			testkit.Contains(t, ana.Ctx("show", "unpushed"), "Only here.")
		})
	}
	shell(ana, "mv \"$PWD\" ../moved")
	moved := ana.In("../moved")
	testkit.Contains(t, moved.ReadFile(buffersDir+"s1.jsonl"), "why two invoices?")
	moved.Git("clean", "-qffdx")
	testkit.Equal(t, standing(moved), "new: unpushed")
	testkit.Equal(t, moved.Exists(ana.Dir), false)
}

func TestStoreWorksWithoutSymbolicLinks(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := team.Clone("ana").WithEnv(noFetch)
	withoutLinks := func(args ...string) {
		r := traced(t, ana, []string{"-e", "trace=symlinkat", "-e", "inject=symlinkat:error=EPERM"}, args...)
		testkit.Equal(t, r.Code, 0)
		testkit.Equal(t, ana.ReadFile(strings.TrimSuffix(buffersDir, "/")), "../../../.git/contexo/ctx/pending\n")
	}
	withoutLinks("init", "--remote", "origin", "--no-hooks", "--no-mcp")
	captureExchange(ana, "s1", "why two invoices?", "Proration.")
	ana.Write("unpushed", "concept", "Only here.\n")
	ana.Git("clean", "-qffdx")
	withoutLinks("ls")
	testkit.Equal(t, standing(ana), "new: unpushed")
	testkit.Contains(t, ana.Agent().Call("ctx_push", testkit.Args{"slugs": []string{"unpushed"}}), "PUSH_PAUSED", "why two invoices?")
	testkit.Lacks(t, ana.Try("lint").Output()+ana.Ctx("push")+ana.In(".contexo").Git("status", "--porcelain"), "_pending")
	ana.Ctx("detach", "--purge", "--force")
	testkit.Equal(t, ana.Exists(".contexo"), false)
}

func TestNothingThatPacksTheWorkTreeShipsAPrompt(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	captureExchange(ana, "s1", "marmot, shared", "marmot")
	agent := ana.Agent()
	agentWrites(agent, "trials", "concept", "Seven days.\n")
	agent.Call("ctx_push", nil)
	agent.Call("ctx_push", testkit.Args{"distill_done": true, "source_slug": "why", "source_body": "## Decision\n\nSeven.\n"})
	captureExchange(ana, "s2", "marmot, recorded", "marmot")
	fireAgentHook(ana, testkit.Args{"hook_event_name": "UserPromptSubmit", "session_id": "s3", "cwd": ana.Dir, "prompt": "marmot, waiting"}, "--agent", "codex")
	testkit.Contains(t, ana.Run("grep", "-rl", "marmot", ".git").Stdout, "_archive/s1.jsonl", "s2.jsonl", "s3.prompt")
	testkit.Equal(t, ana.Run("grep", "-rl", "--exclude-dir=.git", "marmot", ".").Output(), "")

	if _, err := exec.LookPath("npm"); err != nil {
		t.Skip("npm is not installed")
	}
	ana.WriteFile("package.json", `{"name": "acme-api", "version": "1.0.0"}`)
	packed := ana.Run("npm", "pack", "--dry-run", "--json", "--offline", "--no-update-notifier").Stdout
	testkit.Contains(t, packed, "README.md")
	testkit.Lacks(t, packed, ".contexo/")
}

func TestDetachedProjectIsNotBroughtBack(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Clone("ana").WithEnv(noFetch)
	found := filesUnder(t, ana.Dir)
	ana.Ctx("init", "--remote", "origin")
	agent := ana.Agent()
	ana.Write("unpushed", "concept", "Only here.\n")
	ana.Remove(".contexo")
	testkit.Contains(t, ana.Fails(1, "detach", "--purge"), "unpushed.md")
	ana.Ctx("push")
	ana.Remove(".contexo")
	ana.Ctx("detach", "--purge")
	captureExchange(ana, "s1", "still there?", "No.")
	_, err := agent.TryRead("ctx://wiki/unpushed")
	testkit.Equal(t, err != nil, true)
	sameFilesAs(t, ana.Dir, found)
}
