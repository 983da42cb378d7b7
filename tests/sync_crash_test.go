//go:build unix

package tests

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"gitctx/tests/testkit"
)

// killer ends commands at random moments of their usual duration.
type killer struct {
	t      *testing.T
	random *rand.Rand
	usual  map[string]time.Duration
	kills  int
}

// run reports whether the command finished, and so acknowledged its work.
func (k *killer) run(m *testkit.Member, args ...string) bool {
	cmd := m.Command("git-ctx", args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		k.t.Fatal(err)
	}
	if usual := k.usual[args[0]]; usual > 0 {
		timer := time.AfterFunc(time.Duration(k.random.Int64N(int64(usual))), func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
		defer timer.Stop()
	}
	err := cmd.Wait()
	switch {
	case err == nil:
		k.usual[args[0]] = time.Since(start)
	case cmd.ProcessState.Exited():
		k.t.Fatalf("%v: %v\n%s", args, err, m.Try(args...).Output())
	default:
		k.kills++
		k.usual[args[0]] += k.usual[args[0]] / 20 // so that the last moments are reached too
	}
	return err == nil
}

// TestKilledCommandsLoseNothing goes on until CTX_KILLS commands have died.
func TestKilledCommandsLoseNothing(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana, ben := team.Join("ana"), team.Join("ben")
	slugs := []string{"one", "two", "three"}
	for _, slug := range slugs {
		ana.Write(slug, "concept", "## Ana\n\nana 0.\n\n## Ben\n\nben 0.\n")
	}
	ana.Write("note", "entity", "note 0.")
	ana.Ctx("push")
	ben.Ctx("pull")
	edit := func(m *testkit.Member, round int) {
		for _, slug := range slugs {
			m.Replace(conceptFile(slug), fmt.Sprintf("%s %d.", m.Name, round-1), fmt.Sprintf("%s %d.", m.Name, round))
		}
	}

	k := &killer{t: t, random: rand.New(rand.NewPCG(1, 2)), usual: map[string]time.Duration{}}
	round := 0
	for k.kills < scale("CTX_KILLS", 24) {
		round++
		// Each round changes the line that a killed push may or may not have sent.
		edit(ana, round)
		acknowledged := k.run(ana, "push", "--yes")
		onServer := team.Git("grep", "-h", `^ana [0-9]`, "refs/ctx/main")
		line, _, _ := strings.Cut(onServer, "\n")
		testkit.Equal(t, onServer, strings.Repeat(line+"\n", len(slugs)))
		if acknowledged {
			testkit.Equal(t, line, fmt.Sprintf("ana %d.", round))
		}

		edit(ben, round)
		k.run(ben, "pull")
		ben.Ctx("push", "--yes")

		before, text := ana.ReadFile(".contexo/wiki/entities/note.md"), fmt.Sprintf("note %d.", round)
		acknowledged = k.run(ana.WithInput(text), "write", "note", "--type", "entity")
		if after := ana.ReadFile(".contexo/wiki/entities/note.md"); acknowledged || after != before {
			testkit.Contains(t, after, "slug: note", text)
		}
		ana.Ctx("status", "--no-drift")
	}
	t.Logf("%d kills in %d rounds", k.kills, round)

	ana.Ctx("push", "--yes")
	ben.Ctx("pull")
	for _, m := range []*testkit.Member{ana, ben} {
		for _, slug := range slugs {
			testkit.Contains(t, m.ReadFile(conceptFile(slug)), fmt.Sprintf("ana %d.", round), fmt.Sprintf("ben %d.", round))
		}
		testkit.Equal(t, m.Git("-C", ".contexo", "status", "--porcelain"), "")
		m.Git("-C", ".contexo", "fsck", "--no-dangling")
	}
}

// The script runs in a mount namespace of its own, where the store is on a small
// disk; then the store moves back, as if space had been freed.
const onFailingDisk = `
set -e
mv .contexo ../store && mkdir .contexo
mount -t tmpfs -o size=4m none .contexo && cp -a ../store/. .contexo
%s
set +e
echo "Replaced." | git ctx write mine --type concept; echo "write=$?"
git ctx pull; echo "pull=$?"
git ctx push --yes; echo "push=$?"
rm -rf ../store && cp -a .contexo ../store && umount -R .contexo && rmdir .contexo && mv ../store .contexo
`

func TestFailingDiskLosesNothing(t *testing.T) {
	t.Parallel()
	for name, disk := range map[string]struct{ setUp, cause string }{
		"full":             {"cat /dev/zero >.contexo/filler 2>/dev/null || true", "no space left on device"},
		"read-only":        {"mount -o remount,bind,ro .contexo", "read-only file system"},
		"read-only folder": {"mount --bind -o ro .contexo/wiki/concepts .contexo/wiki/concepts", "wiki/concepts"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			team := testkit.NewTeam(t)
			ana := joinUnwired(team, "ana")
			if ana.Run("sh", "-c", "unshare -rm mount -t tmpfs none .contexo").Code != 0 {
				t.Skip("needs Linux user namespaces")
			}
			ana.Write("plan", "concept", "## A\n\nold a\n\n## B\n\nold b\n")
			ana.Ctx("push")
			ben := joinUnwired(team, "ben")
			ben.Replace(conceptFile("plan"), "old a", "ben's a")
			ben.Ctx("push", "--yes")
			ana.Replace(conceptFile("plan"), "old b", "ana's b")
			ana.Write("mine", "concept", "Unpushed.")

			r := ana.Run("unshare", "-rm", "sh", "-c", fmt.Sprintf(onFailingDisk, disk.setUp))
			testkit.Contains(t, strings.ToLower(r.Output()), "write=1", "pull=1", "push=1", disk.cause)

			testkit.Contains(t, ana.ReadFile(conceptFile("mine")), "Unpushed.")
			ana.Ctx("push", "--yes")
			testkit.Contains(t, serverPage(team, "plan"), "ben's a", "ana's b")
			testkit.Contains(t, serverPage(team, "mine"), "Unpushed.")
		})
	}
}

// Codex's sandbox lets a command write the work tree, but not .git.
func TestPagesCanBeReadWithAReadOnlyGitDirectory(t *testing.T) {
	_, dev, _ := anchoredMember(t)
	if dev.Run("sh", "-c", "unshare -rm mount --bind .git .git").Code != 0 {
		t.Skip("needs Linux user namespaces")
	}
	dev.Ctx("push", "--yes")
	for command, want := range map[string]string{
		"search trials": "Conclusion of trials", "ls": "Conclusion of trials", "why billing/trial.go": "Conclusion of trials", "history trials": "dev",
	} {
		r := dev.Run("unshare", "-rm", "sh", "-c", "mount --bind .git .git && mount -o remount,bind,ro .git && git ctx "+command)
		testkit.Equal(t, r.Stderr, "")
		testkit.Contains(t, r.Stdout, want)
	}
}
