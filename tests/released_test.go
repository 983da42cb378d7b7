package tests

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

const releasedRef = "refs/heads/contexo"

func TestReleasedDataOpensWhole(t *testing.T) {
	t.Parallel()
	r := unpackReleased(t)
	assertReleasedDataIsWhole(t, r)
	// Again, now from whatever the first opening wrote.
	assertReleasedDataIsWhole(t, r)
}

// assertReleasedDataIsWhole finds everything through commands and documented
// paths, wherever the store's git directory is. It changes nobody's work.
func assertReleasedDataIsWhole(t testing.TB, r released) {
	ana, cy := r.ana.For(t), r.cy.For(t)
	assertReleasedSyncState(t, ana)
	assertReleasedHistory(t, ana)
	assertReleasedCapture(t, ana)
	assertReleasedWiring(t, ana)
	assertReleasedEmbeddedRemote(t, cy)

	for _, m := range []*testkit.Member{ana, cy} {
		m.Ctx("ls")
		m.In(".contexo").Git("fsck", "--no-dangling")
		testkit.Lacks(t, m.Git("status", "--porcelain"), ".contexo/")
		// Pages, buffers, prompts and archives keep their bytes.
		for path, text := range r.texts {
			inFolder := strings.HasPrefix(path, m.Path(".contexo/wiki")) || strings.HasPrefix(path, m.Path(".contexo/raw"))
			if ext := filepath.Ext(path); inFolder && (ext == ".md" || ext == ".jsonl" || ext == ".prompt") {
				testkit.Equal(t, m.ReadFile(path), text)
			}
		}
	}
}

// standing is the lists of `status --json`, one to a line, without the empty ones.
func standing(m *testkit.Member) string {
	type pages []struct{ Slug string }
	status := testkit.JSON[struct {
		NeverPushed                                            pages `json:"never_pushed"`
		Edited, Removed, Drifted, Conflicts, Missing, Problems pages
		Proposals                                              []struct{ Pages pages }
	}](m, "status")
	var lines []string
	list := func(label string, listed pages) {
		for _, page := range listed {
			label += " " + page.Slug
		}
		if len(listed) > 0 {
			lines = append(lines, label)
		}
	}
	list("new:", status.NeverPushed)
	list("edited:", status.Edited)
	list("removed:", status.Removed)
	list("drifted:", status.Drifted)
	list("conflicts:", status.Conflicts)
	list("missing:", status.Missing)
	list("problems:", status.Problems)
	for _, proposal := range status.Proposals {
		list("proposed:", proposal.Pages)
	}
	return strings.Join(lines, "\n")
}

func assertReleasedSyncState(t testing.TB, ana *testkit.Member) {
	testkit.Equal(t, standing(ana), `new: draft new-name
edited: limits retries
removed: obsolete old-name
drifted: retries
conflicts: limits
proposed: plans`)
	testkit.Contains(t, ana.Ctx("status"), "In review on ctx-proposal/plans-")
	testkit.Contains(t, ana.Ctx("remote"), strings.TrimSpace(ana.Git("remote", "get-url", "--push", "origin")), releasedRef)
	testkit.Equal(t, ana.In(".contexo").Git("status", "--porcelain"), ` M wiki/concepts/limits.md
 D wiki/concepts/obsolete.md
 D wiki/concepts/old-name.md
 M wiki/concepts/plans.md
 M wiki/concepts/retries.md
?? wiki/concepts/draft.md
?? wiki/concepts/new-name.md
`)
	for slug, text := range map[string]string{
		"trials": "not the price", "stripe": "The payment service.", "queue-choice": "Postgres won",
		"trials-reasoning": "Prices are shared.", "limits": "500 requests", "draft": "Second thoughts",
	} {
		testkit.Contains(t, ana.Ctx("show", slug), text)
	}
	testkit.Contains(t, ana.Ctx("search", "refunds"), "draft")
	testkit.Contains(t, ana.Ctx("why", "billing/trial.go"), "billing/trial.go#TrialDays", "fresh")
}

func assertReleasedHistory(t testing.TB, ana *testkit.Member) {
	store := ana.In(".contexo")
	testkit.Equal(t, store.Git("log", "--format=%an"), "ben\n"+strings.Repeat("ana\n", 10))
	testkit.Contains(t, ana.Ctx("history", "limits"), "ben", "ana")
	testkit.Contains(t, ana.Ctx("show", "limits@HEAD~1"), "100 requests")
	testkit.Contains(t, ana.Ctx("activity"), "ben pulled 9 page(s)")
	testkit.Contains(t, store.Git("cat-file", "blob", undoVersionOf(t, ana, "draft")), "First thoughts")
	testkit.Contains(t, store.Git("cat-file", "blob", undoVersionOf(t, ana, "scrapped")), "never pushed")
}

// undoVersionOf is the one version of a page that the server never had.
func undoVersionOf(t testing.TB, m *testkit.Member, slug string) string {
	t.Helper()
	versions := testkit.JSON[[]struct {
		Rev   string
		Local bool
	}](m, "restore", slug, "--list")
	if len(versions) != 1 || !versions[0].Local {
		t.Fatalf("want one local version of %s, got %v", slug, versions)
	}
	return versions[0].Rev
}

func assertReleasedCapture(t testing.TB, ana *testkit.Member) {
	testkit.Contains(t, ana.Ctx("capture", "status"), "open  2 turn(s)")
	for name, text := range map[string]string{
		"open.jsonl": "why two invoices?", "waiting.prompt": "what about taxes?", "_archive/shared.jsonl": "where does a trial belong?",
	} {
		testkit.Contains(t, ana.ReadFile(buffersDir+name), text)
		if info, err := os.Stat(ana.Path(buffersDir + name)); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
			t.Fatalf("%s is not private: %v, %v", name, info, err)
		}
	}
}

func assertReleasedWiring(t testing.TB, ana *testkit.Member) {
	// Every entry is known as ours, and an install adds what has been needed since.
	testkit.Lacks(t, ana.Ctx("hooks", "status")+ana.Ctx("mcp", "status", "--tool", "all"), "not installed")
	if doctor := ana.Try("doctor").Output(); !strings.Contains(ana.ReadFile(".claude/settings.json"), "SubagentStart") {
		testkit.Contains(t, doctor, ".claude/settings.json lacks some of our hooks", "git ctx init")
	}
	ana.Ctx("hooks", "install")
	ana.Ctx("mcp", "install")
	testkit.Contains(t, ana.Ctx("hooks", "status"), "claude: installed", "codex:  installed", "cursor: installed", "gemini: installed",
		"git:    installed", "post-checkout", "post-commit", "post-merge", "post-rewrite", "pre-push")
	servers := strings.Join(strings.Fields(ana.Ctx("mcp", "status", "--tool", "all")), " ")
	for _, host := range []string{"claude", "codex", "cursor", "gemini", "vscode", "copilot", "opencode"} {
		testkit.Contains(t, servers, host+": installed")
	}
	ana.Ctx("doctor")
}

func assertReleasedEmbeddedRemote(t testing.TB, cy *testkit.Member) {
	testkit.Equal(t, standing(cy), "new: solo-draft")
	testkit.Equal(t, testkit.JSON[struct{ Server struct{ Embedded bool } }](cy, "status").Server.Embedded, true)
	testkit.Contains(t, cy.Ctx("show", "solo@HEAD~1"), "in this clone")
	testkit.Contains(t, cy.In(".git/contexo.git").Git("show", "refs/ctx/main:wiki/concepts/solo.md"), "in the embedded remote")
}

func TestReleasedWorkReachesTheTeam(t *testing.T) {
	t.Parallel()
	r := unpackReleased(t)
	ana := r.ana

	// Both merges need a base that only the ledger names.
	ana.Ctx("resolve", "limits", "--mine")
	ana.Ctx("pull")
	ana.Ctx("restore", "draft", "--from", undoVersionOf(t, ana, "draft"))
	ana.Ctx("restore", "scrapped")
	testkit.Contains(t, ana.Ctx("push", "--yes"), "Left out, in review")
	testkit.Equal(t, standing(ana), "proposed: plans")

	reviewer := r.team.Clone("reviewer")
	reviewer.Git("checkout", "-q", "contexo")
	reviewer.Git("merge", "-q", "--no-edit", strings.TrimSpace(reviewer.Git("for-each-ref", "--format=%(refname)", "refs/remotes/origin/ctx-proposal")))
	reviewer.Git("push", "-q")
	ana.Ctx("pull")
	testkit.Equal(t, standing(ana), "")

	ben := joinUnwired(r.team, "ben", "--ref", releasedRef)
	testkit.Contains(t, ben.ReadFile(conceptFile("limits")), "500 requests", "Twenty at once")
	testkit.Contains(t, ben.ReadFile(conceptFile("retries")), "Five retries", "Two seconds")
	testkit.Contains(t, ben.ReadFile(conceptFile("plans")), "Three plans")
	testkit.Contains(t, ben.ReadFile(conceptFile("draft")), "First thoughts")
	testkit.Contains(t, ben.ReadFile(conceptFile("scrapped")), "never pushed")
	testkit.Equal(t, ben.Exists(conceptFile("obsolete")), false)
	testkit.Equal(t, ben.Exists(conceptFile("old-name")), false)
	testkit.Contains(t, r.team.Git("log", releasedRef), "Ctx-Rename")
	testkit.Contains(t, ben.Ctx("history", "new-name"), "ctx push (8 pages)")
}

func TestReleasedSessionsAndWiringCarryOn(t *testing.T) {
	t.Parallel()
	ana := unpackReleased(t).ana

	// A hook is the first to open the store, as it may well be after an upgrade.
	fireAgentHook(ana, testkit.Args{"hook_event_name": "Stop", "session_id": "waiting", "turn_id": "t1", "cwd": ana.Dir, "last_assistant_message": "By country."}, "--agent", "codex")
	testkit.Contains(t, ana.ReadFile(buffersDir+"waiting.jsonl"), "what about taxes?", "By country.")
	captureExchange(ana, "open", "and disputes?", "Those too.")
	testkit.Contains(t, ana.ReadFile(buffersDir+"open.jsonl"), `"turn":3`)
	testkit.Contains(t, ana.Agent().Call("ctx_capture_session", testkit.Args{"session_id": "open"}), "why two invoices?", "and disputes?")

	testkit.Contains(t, ana.Run("git", "push", "origin", "main:topic").Output(), "git ctx push")

	// Only the record of the install knows that the empty "hooks" was ana's.
	ana.Ctx("init")
	ana.Ctx("detach")
	testkit.Equal(t, ana.ReadFile(".claude/settings.json"), "{\n    \"model\": \"opus\",\n    \"hooks\": {}\n}\n")
	testkit.Equal(t, ana.Git("status", "--porcelain", "--untracked-files=all"), "?? .claude/settings.json\n")
	testkit.Equal(t, ana.Exists(".git/hooks/pre-push"), false)
}

func TestReleasedEmbeddedRemoteCarriesOn(t *testing.T) {
	t.Parallel()
	cy := unpackReleased(t).cy
	testkit.Contains(t, cy.Ctx("push"), "Pushed 1 page(s)")
	testkit.Equal(t, standing(cy), "")
	embedded := cy.In(".git/contexo.git")
	testkit.Equal(t, embedded.Git("rev-list", "--count", "refs/ctx/main"), "3\n")
	testkit.Contains(t, embedded.Git("show", "refs/ctx/main:wiki/concepts/solo-draft.md"), "Not pushed yet.")
}
