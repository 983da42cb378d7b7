package tests

import (
	"os"
	"strings"
	"testing"
	"time"

	"gitctx/tests/testkit"
)

// keepVerdicts waits until the code is too old to change unnoticed, which is when verdicts are kept.
func keepVerdicts(t *testing.T, m *testkit.Member, starts int) {
	testkit.Eventually(t, "the verdicts to be kept", func() bool {
		time.Sleep(100 * time.Millisecond)
		return len(gitStarts(m, "stale")) <= starts
	})
}

// gitStarts gives the git commands that one of ours runs.
func gitStarts(m *testkit.Member, command string) (started []string) {
	trace := m.Home + "/trace"
	m.WriteFile(trace, "")
	m.WithEnv("GIT_TRACE="+trace, noFetch).Run("git-ctx", command)
	for line := range strings.Lines(m.ReadFile(trace)) {
		if _, args, ok := strings.Cut(line, "built-in: git "); ok {
			started = append(started, args)
		}
	}
	return started
}

func TestStaleSeesAnEditThatKeepsSizeAndTime(t *testing.T) {
	_, dev, agent := anchoredMember(t)
	anchorPage(agent, "file", anchoredFile)
	anchorPage(agent, "lines", anchoredFile+":3-5")
	anchorPage(agent, "folder", "billing/")
	long := time.Now().Add(-time.Hour)
	must(0, os.Chtimes(dev.Path(anchoredFile), long, long))(t)
	dev.Git("status")
	keepVerdicts(t, dev, 2)
	dev.Ctx("stale", "--check")

	dev.Replace(anchoredFile, "14", "30")
	must(0, os.Chtimes(dev.Path(anchoredFile), long, long))(t)
	testkit.Contains(t, dev.Fails(1, "stale", "--check"), "trials (", "file (", "lines (", "folder (")
}

func TestUnrelatedCommitCausesNoNewJudging(t *testing.T) {
	_, dev, _ := anchoredMember(t)
	dev.Replace(anchoredFile, "14", "30")
	dev.Commit("Lengthen trials")
	keepVerdicts(t, dev, 1)
	usual, want := gitStarts(dev, "stale"), dev.Ctx("stale")
	testkit.Contains(t, want, "Lengthen trials")

	dev.Git("commit", "-q", "--allow-empty", "-m", "Nothing")
	dev.WriteFile("README.md", "# Another name\n")
	dev.Commit("Rename the project")
	// One look at the new commits shows that they do not matter.
	if started := gitStarts(dev, "stale"); len(started) > len(usual)+1 {
		t.Errorf("stale ran %q, and before the commits %q", started, usual)
	}
	testkit.Equal(t, len(gitStarts(dev, "stale")), len(usual))
	testkit.Equal(t, dev.Ctx("stale"), want)
}
