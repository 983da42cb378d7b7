package tests

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

type doctorCheck struct{ Name, Status, Detail, Fix string }

// diagnose returns the one problem that doctor must find. It starts git-ctx
// directly, as someone would whose PATH lacks it.
func diagnose(t *testing.T, m *testkit.Member, name string) doctorCheck {
	t.Helper()
	result := m.Run("git-ctx", "doctor", "--json")
	var checks, problems []doctorCheck
	if err := json.Unmarshal([]byte(result.Stdout), &checks); err != nil {
		t.Fatalf("%v in %s", err, result.Output())
	}
	for _, c := range checks {
		if c.Status == "problem" {
			problems = append(problems, c)
		}
	}
	if result.Code != 1 || len(problems) != 1 || problems[0].Name != name {
		t.Fatalf("want one problem, with %s; got exit %d and %+v", name, result.Code, problems)
	}
	return problems[0]
}

// cure runs the first command in the fix, after which doctor must be content.
func cure(t *testing.T, m *testkit.Member, problem doctorCheck) string {
	t.Helper()
	result := m.Run("sh", "-c", strings.Split(problem.Fix, "`")[1]+" && git ctx doctor")
	if result.Code != 0 {
		t.Fatalf("the fix %q did not work:\n%s", problem.Fix, result.Output())
	}
	return result.Stdout
}

// filesUnder maps each path below dir to its content, or to "/" for a folder.
func filesUnder(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			files[path] = "/"
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func sameFilesAs(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := filesUnder(t, dir)
	all := maps.Clone(got)
	maps.Copy(all, want)
	for path := range all {
		_, is := got[path]
		if _, was := want[path]; is != was || got[path] != want[path] {
			t.Errorf("%s is %.300q, want %.300q", path, got[path], want[path])
		}
	}
}

func TestDoctorFindsFaultsOfTheMachineAndTheWiring(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := team.Clone("ana")
	testkit.Contains(t, diagnose(t, ana, "project").Fix, "git ctx init")
	ana.Ctx("init", "--remote", "origin")
	ana.Write("trials", "concept", "Seven days.\n")
	ana.Ctx("push")
	testkit.Lacks(t, ana.Ctx("doctor"), "problem", "warning", "fix:")

	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(ana.Home, "bin")
	ana.WriteFile(folder+"/git", fmt.Sprintf("#!/bin/sh\ntest \"$1\" = version && test \"$OLD\" && echo git version 2.9.5 && exit\nexec %q \"$@\"\n", git))
	if err := os.Chmod(folder+"/git", 0o755); err != nil {
		t.Fatal(err)
	}
	bare := ana.WithEnv("PATH=" + folder)
	problem := diagnose(t, bare, "PATH")
	testkit.Contains(t, problem.Detail, "git-ctx, mcp-ctx")
	cure(t, bare, problem)
	problem = diagnose(t, ana.WithEnv("OLD=1", "PATH="+folder+":"+testkit.Bin(t)), "git")
	testkit.Contains(t, problem.Detail+problem.Fix, "2.9.5", "2.31")

	ana.Remove(".mcp.json")
	cure(t, ana, diagnose(t, ana, "wiring"))
	ana.Remove(".git/hooks")
	cure(t, ana, diagnose(t, ana, "wiring"))
	var settings struct {
		Hooks map[string][]json.RawMessage `json:"hooks"`
	}
	if err := json.Unmarshal([]byte(ana.ReadFile(".claude/settings.json")), &settings); err != nil {
		t.Fatal(err)
	}
	settings.Hooks["Stop"] = append(settings.Hooks["Stop"], settings.Hooks["Stop"]...)
	doubled, _ := json.Marshal(settings)
	ana.WriteFile(".claude/settings.json", string(doubled))
	problem = diagnose(t, ana, "wiring")
	testkit.Contains(t, problem.Detail, "twice")
	cure(t, ana, problem)
	ana.Remove(".git/info/exclude")
	cure(t, ana, diagnose(t, ana, "ignore"))

	team.Git("update-ref", "-d", "refs/ctx/main")
	cure(t, ana, diagnose(t, ana, "remote"))
	ana.Git("remote", "set-url", "origin", team.Dir+"/gone.git")
	problem = diagnose(t, ana, "remote")
	testkit.Contains(t, problem.Detail, "gone.git")
	problem.Fix = strings.Replace(problem.Fix, "URL", team.Remote, 1)
	cure(t, ana, problem)
}

func TestDoctorRepairsADamagedStoreWithoutTouchingAPage(t *testing.T) {
	t.Parallel()
	objectFile := func(store *testkit.Member, name string) string {
		id := strings.TrimSpace(store.Git("rev-parse", name))
		return "objects/" + id[:2] + "/" + id[2:]
	}
	const ledger = "refs/ctx/local/ledger"
	for name, damage := range map[string]func(store *testkit.Member){
		"missing object": func(s *testkit.Member) { s.Remove(objectFile(s, "HEAD:wiki/concepts/edited.md")) },
		"garbled object": func(s *testkit.Member) {
			file := objectFile(s, "HEAD:wiki/concepts/behind.md")
			s.Remove(file)
			s.WriteFile(file, "garbage")
		},
		"garbled ledger": func(s *testkit.Member) { s.WriteFile(ledger, "garbage\n") },
		"missing ledger": func(s *testkit.Member) { s.Remove(ledger) },
		"lost .git":      func(s *testkit.Member) { s.Remove(".") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			team := testkit.NewTeam(t)
			ana := team.Join("ana")
			for _, slug := range []string{"edited", "behind", "removed"} {
				ana.Write(slug, "concept", "First.\n")
			}
			ana.Ctx("push")
			ben := joinUnwired(team, "ben")
			ben.Write("behind", "concept", "Ben's.\n")
			ben.Ctx("push", "--yes")
			ana.Write("edited", "concept", "A draft.\n")
			ana.Write("edited", "concept", "Ana's.\n")
			ana.Write("unpushed", "concept", "New.\n")
			ana.Ctx("rm", "removed")
			pages := filesUnder(t, ana.Path(".contexo/wiki"))

			damage(ana.In(".git/contexo"))
			testkit.Contains(t, cure(t, ana, diagnose(t, ana, "store")), "Rebuilt the store")
			sameFilesAs(t, ana.Path(".contexo/wiki"), pages)
			testkit.Contains(t, ana.Ctx("status"), "never pushed: 1", "edited locally: 1", "drifted on server: 1", "in conflict: 0", "Removed, and not yet pushed")
			if name != "lost .git" {
				testkit.Contains(t, ana.Ctx("restore", "edited"), "kept on this machine")
			}
			testkit.Contains(t, ana.Ctx("push", "--yes"), "Pushed 3 page(s)")
			testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/behind.md"), "Ben's.")
			testkit.Contains(t, ana.Ctx("doctor", "--repair"), "needs no repair")
		})
	}
}

func TestInitAfterALostRepositoryKeepsTheRemoteAndTheBases(t *testing.T) {
	t.Parallel()
	ana := joinUnwired(testkit.NewTeam(t), "ana", "--ref", "refs/ctx/other")
	ana.Write("trials", "concept", "Seven days.\n")
	ana.Ctx("push")
	ana.Write("trials", "concept", "Thirty days.\n")
	ana.Remove(".git/contexo")
	ana.Remove(".contexo.toml")
	testkit.Contains(t, ana.Ctx("init"), "(refs/ctx/other)")
	testkit.Contains(t, ana.Ctx("status"), "edited locally: 1", "in conflict: 0")
}
