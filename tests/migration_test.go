package tests

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"gitctx/tests/testkit"
)

// traced runs git-ctx under strace, which can fail or kill it at a chosen system
// call. The trace is on standard error.
func traced(t *testing.T, m *testkit.Member, options []string, args ...string) testkit.Result {
	t.Helper()
	if err := exec.Command("strace", "-e", "trace=none", "true").Run(); err != nil {
		t.Skip("strace does not work here:", err)
	}
	return m.Run("strace", slices.Concat([]string{"-f", "-b", "execve", "-qq"}, options, []string{filepath.Join(testkit.Bin(t), "git-ctx")}, args)...)
}

// A step is a system call, and the path that it makes or removes. Calls are
// counted for each thread, so only the path tells which is meant.
type step struct{ call, path string }

// stepsOfTheMove lists what the first command changes, until .contexo/.git is a link.
func stepsOfTheMove(t *testing.T, r released, expand func(string) string) []step {
	trace := traced(t, r.ana, []string{"-z", "-s", "4096", "-e", "signal=none", "-e", "trace=/^(rename|symlink|unlink|mkdir)at"}, "ls").Stderr
	var steps []step
	for _, match := range regexp.MustCompile(`(\w+)\(.*"(/[^"]+)"`).FindAllStringSubmatch(trace, -1) {
		next := step{match[1], expand(match[2])}
		// A copy that is not yet in its place is one step, and temporary names do not recur.
		if !slices.Contains(steps, next) && !strings.Contains(next.path, "-partial/") && !strings.Contains(next.path, "/.ctx-tmp") {
			steps = append(steps, next)
		}
		if match[2] == r.ana.Path(".contexo/.git") {
			return steps
		}
	}
	t.Fatalf("the store was not moved:\n%s", trace)
	return nil
}

func TestMigrationKilledAtEachStepLosesNothing(t *testing.T) {
	t.Parallel()
	for name, gitDir := range map[string]func(*testing.T, *testkit.Member) string{
		"renamed": func(_ *testing.T, m *testkit.Member) string { return m.Path(".git") },
		"copied": func(t *testing.T, m *testkit.Member) string {
			dir := filepath.Join(otherFileSystem(t), "api.git")
			testkit.Equal(t, m.Run("mv", ".git", dir).Output(), "")
			m.WriteFile(".git", "gitdir: "+dir+"\n")
			return dir
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first := unpackReleased(t)
			steps := stepsOfTheMove(t, first, strings.NewReplacer(gitDir(t, first.ana), "GIT_DIR", first.ana.Dir, "TOP").Replace)
			killAt := func(t *testing.T, steps ...step) {
				t.Parallel()
				r := unpackReleased(t)
				here := strings.NewReplacer("GIT_DIR", gitDir(t, r.ana), "TOP", r.ana.Dir)
				for _, s := range steps {
					killed := traced(t, r.ana, []string{"-P", here.Replace(s.path), "-e", "trace=" + s.call, "-e", "inject=" + s.call + ":signal=KILL"}, "ls")
					if killed.Code != -1 {
						t.Fatalf("not killed at %v: %+v", s, killed)
					}
				}
				assertReleasedDataIsWhole(t, r)
			}
			t.Run("one after another", func(t *testing.T) { killAt(t, steps...) })
			// A long run also gives each step a store of its own.
			for _, s := range steps[:min(scale("CTX_KILLS", 0), len(steps))] {
				t.Run(s.call+" "+s.path, func(t *testing.T) { killAt(t, s) })
			}
		})
	}
}

func TestSeveralFirstCommandsMigrateOnce(t *testing.T) {
	t.Parallel()
	r := unpackReleased(t)
	var all sync.WaitGroup
	for i, args := range [][]string{{"ls"}, {"status"}, {"search", "refunds"}, {"capture", "status"}} {
		all.Go(func() {
			if result := r.ana.Run("git-ctx", args...); result.Code != 0 {
				t.Errorf("%v: %+v", args, result)
			}
		})
		all.Go(func() {
			payload := fmt.Sprintf(`{"hook_event_name":"AfterAgent","session_id":"racer%d","prompt":"first?","prompt_response":"Maybe."}`, i)
			r.ana.WithInput(payload).Run("git-ctx", "capture", "turn")
		})
	}
	all.Wait()
	for i := range 4 {
		testkit.Contains(t, r.ana.ReadFile(fmt.Sprintf("%sracer%d.jsonl", buffersDir, i)), "Maybe.")
		r.ana.Remove(fmt.Sprintf("%sracer%d.jsonl", buffersDir, i))
	}
	aside, _ := filepath.Glob(r.ana.Path(".git/contexo-*"))
	testkit.Equal(t, len(aside), 0)
	assertReleasedDataIsWhole(t, r)
}

func TestMigratedWorkOutlivesACleaning(t *testing.T) {
	t.Parallel()
	for name, first := range map[string]func(*testkit.Member){
		"command": func(m *testkit.Member) { m.Ctx("ls") },
		"hook":    func(m *testkit.Member) { captureExchange(m, "new", "first?", "Yes.") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ana := unpackReleased(t).ana.WithEnv(noFetch)
			pages := pageFiles(ana)
			first(ana)
			ana.Git("clean", "-qffdx")
			assertReleasedSyncState(t, ana)
			testkit.Equal(t, pageFiles(ana), pages)
		})
	}
}
