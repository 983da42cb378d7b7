package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Team is a bare repository, acme-api.git, with one commit on main.
type Team struct {
	Dir    string // holds the remote, and every member's home and clone
	Remote string
	t      testing.TB
}

// NewTeam makes the team's repository in a folder that goes with the test.
func NewTeam(t testing.TB) *Team {
	t.Helper()
	dir := TempDir(t)
	team := &Team{Dir: dir, Remote: filepath.Join(dir, "acme-api.git"), t: t}
	founder := team.Outsider("founder")
	founder.Git("init", "-q", "--bare", "--template=", team.Remote)
	founder.In(team.Remote).WithInput(firstCommit).Git("fast-import", "--quiet")
	return team
}

const firstCommit = `commit refs/heads/main
committer founder <founder@example.com> 1767225600 +0000
data <<END
Start the project
END
M 644 inline README.md
data <<END
# acme-api
END
`

// Outsider is a person with a home and a git identity, in an empty folder that
// is no repository.
func (team *Team) Outsider(name string) *Member {
	team.t.Helper()
	home := filepath.Join(team.Dir, name)
	m := &Member{Name: name, Home: home, Dir: filepath.Join(home, "acme-api"), t: team.t}
	m.Env = environment(team.t, home, team.Dir)
	m.WriteFile(filepath.Join(home, ".gitconfig"), fmt.Sprintf(gitConfig, name))
	m.check(os.MkdirAll(m.Dir, 0o755))
	return m
}

const gitConfig = `[user]
	name = %[1]s
	email = %[1]s@example.com
[init]
	defaultBranch = main
`

// Clone is a person with a clone of the code, who has not run init.
func (team *Team) Clone(name string) *Member {
	team.t.Helper()
	m := team.Outsider(name)
	m.Git("clone", "-q", team.Remote, ".")
	return m
}

// Join is Clone, then `git ctx init --remote origin` with any further flags.
func (team *Team) Join(name string, initFlags ...string) *Member {
	team.t.Helper()
	m := team.Clone(name)
	m.Ctx(append([]string{"init", "--remote", "origin"}, initFlags...)...)
	return m
}

// Git runs git in the bare remote, and must succeed.
func (team *Team) Git(args ...string) string {
	team.t.Helper()
	server := &Member{Name: "server", Dir: team.Remote, t: team.t}
	server.Env = environment(team.t, filepath.Join(team.Dir, "founder"), team.Dir)
	return server.Git(args...)
}

// environment shuts out the settings of whoever runs the tests.
func environment(t testing.TB, home, ceiling string) []string {
	t.Helper()
	env := []string{
		"PATH=" + Bin(t) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + home, "USERPROFILE=" + home,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + ceiling,
		"TZ=UTC", "GORACE=halt_on_error=1 atexit_sleep_ms=0",
	}
	for _, name := range []string{"TMPDIR", "TEMP", "SYSTEMROOT", "PATHEXT", "GOCOVERDIR"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// TempDir is [testing.T.TempDir] for folders in which a background fetch may
// still be writing when the test ends. Its path has no symlink.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "ctx-test-")
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		Eventually(t, "remove "+dir, func() bool { return os.RemoveAll(dir) == nil })
	})
	return dir
}

// patience bounds every wait, so that a hang fails with a message. It is no
// measure of speed.
const patience = 90 * time.Second

// Eventually waits for the work of a background process.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting: %s", what)
		}
	}
}
