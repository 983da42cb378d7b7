package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

const cacheDir = ".git/contexo/ctx/cache"

// crowdedMember has pushed "trials", a page about the billing code, among so many others.
func crowdedMember(t *testing.T, others int) *testkit.Member {
	dev := testkit.NewTeam(t).Join("dev").WithEnv(noFetch)
	dev.WriteFile(anchoredFile, anchoredCode)
	dev.Commit("Add billing")
	for i := range others {
		saveConcept(dev, fmt.Sprint("filler-", i), "Filler.\n")
	}
	dev.Write("old-trials", "concept", "A trial is a week.\n", "--code", anchoredFile)
	dev.Write("trials", "concept", trialReasons, "--summary", "Trials last a fortnight", "--tag", "billing",
		"--code", anchoredFile+"#TrialDays", "--supersedes", "old-trials", "--related", "old-trials")
	dev.Ctx("push")
	return dev
}

// harms are what may happen to a cache file.
var harms = map[string]func(data []byte) []byte{
	"deleted":   nil,
	"cut short": func(data []byte) []byte { return data[:len(data)/2] },
	"scrambled": func(data []byte) []byte {
		for i := len(data) / 3; i < len(data); i += 7 {
			data[i] ^= 0x55
		}
		return data
	},
}

func harmFile(m *testkit.Member, path string, harm func([]byte) []byte) {
	// A background job may have taken a temporary file away.
	if data, err := os.ReadFile(path); err == nil && harm != nil {
		m.WriteFile(path, string(harm(data)))
	} else {
		m.Remove(path)
	}
}

func TestNoCacheChangesAnAnswer(t *testing.T) {
	t.Parallel()
	for _, others := range []int{5, 520} {
		t.Run(fmt.Sprint(others), func(t *testing.T) {
			t.Parallel()
			dev := crowdedMember(t, others)
			dev.Replace(anchoredFile, "14", "30")
			dev.Commit("Lengthen trials")
			sessions := 0
			answers := func() (all string) {
				sessions++
				id := fmt.Sprintf("session-%02d", sessions) // its length counts against the index's budget
				// Hooks come first, before a command has rebuilt anything.
				all = recalledFor(t, dev, id, anchoredFile) + dev.Run("git", "hook", "run", "post-commit").Output() +
					strings.ReplaceAll(recalledAtStart(t, dev, id, "startup"), id, "")
				for _, command := range []string{"ls", "search fortnight", "show trials", "stale", "history trials"} {
					all += dev.Ctx(strings.Fields(command)...)
				}
				return all
			}
			want := answers()
			testkit.Contains(t, want, "a price per trial", "Lengthen trials", "trials (concept) [stale]")
			// The rest of that folder is what sessions were told.
			var caches []string
			for _, pattern := range []string{"*.db", "catalog-*", "files-*", "verdicts-*", "late-saves", "sheltered"} {
				found := must(filepath.Glob(dev.Path(cacheDir + "/" + pattern)))(t)
				if caches = append(caches, found...); len(found) == 0 && pattern != "sheltered" {
					t.Errorf("there is no cache %s", pattern)
				}
			}
			check := func(what string) {
				if got := answers(); got != want {
					t.Fatalf("with %s:\n%.3000s\nwant:\n%.3000s", what, got, want)
				}
			}
			for name, harm := range harms {
				for _, path := range caches {
					harmFile(dev, path, harm)
				}
				check("every cache " + name)
			}
			for _, path := range caches {
				if strings.Contains(path, "files-") && !strings.HasSuffix(path, "files-concept") {
					continue
				}
				harmFile(dev, path, harms["scrambled"])
				check(path + " scrambled")
			}
			dev.Remove(cacheDir)
			check("no folder of caches")
		})
	}
}

func TestIndexThatAHookHadNoTimeForIsToldLater(t *testing.T) {
	t.Parallel()
	dev := crowdedMember(t, 4000)
	dev.Remove(cacheDir)
	first := recalledAtStart(t, dev, "one", "startup")
	testkit.Contains(t, first, "session id is one", "ctx_read")
	testkit.Lacks(t, first, "Filler.")
	// No command runs: the hook has started the rebuild.
	testkit.Eventually(t, "the index", func() bool {
		return strings.Contains(recalledAtStart(t, dev, "one", "resume"), "Trials last a fortnight")
	})
	testkit.Equal(t, recalledAtStart(t, dev, "one", "resume"), "")

	testkit.Eventually(t, "the caches to go", func() bool { return os.RemoveAll(dev.Path(cacheDir)) == nil })
	testkit.Eventually(t, "the file's pages", func() bool { return strings.Contains(recalledFor(t, dev, "one", anchoredFile), "a price per trial") })
}
