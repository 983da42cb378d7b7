//go:build hosts && linux

package hosts

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"gitctx/tests/testkit"
)

// host is how one agent program is installed, started and spoken to.
type host struct {
	name, npmPackage, version string

	hookFile, stopEvent string

	// signIn gives the user the host's settings, with a dummy key for the model at url.
	signIn    func(user *testkit.Member, url string) *testkit.Member
	arguments func(prompt string, resume bool) []string

	endpoint string // the end of the path that it posts to
	stream   func(m move, id string) []object
	isAside  func(request string) bool // a request that is no part of a conversation

	read     func(path string) move // nil without such a tool
	shell    func(command string) move
	create   func(path, text string) move
	delegate func(task string) []move
	conclude func(text string) move // a subagent's last move
	ours     func(tool string, args object) move
}

var hosts = []*host{claude, codex, gemini}

// desk is a user with one host, in a clone where `git ctx init` has run.
type desk struct {
	*testkit.Member
	*host
	t       *testing.T
	team    *testkit.Team
	model   *model
	flags   []string // before the host's own arguments
	atStart string   // what our hook answers when a session starts
}

// on runs a test with each of the given hosts.
func on(t *testing.T, chosen []*host, test func(*testing.T, *desk)) {
	t.Parallel()
	for _, h := range chosen {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			test(t, newDesk(t, h))
		})
	}
}

func newDesk(t *testing.T, h *host) *desk {
	d := &desk{host: h, t: t, team: testkit.NewTeam(t), model: &model{t: t, host: h}}
	server := httptest.NewServer(d.model)
	t.Cleanup(server.Close)
	user := d.team.Clone("ana")
	temp := filepath.Join(user.Home, "tmp")
	if err := os.Mkdir(temp, 0o700); err != nil {
		t.Fatal(err)
	}
	// The host's folder at home is what makes init wire it.
	d.Member = h.signIn(user.WithEnv("TMPDIR="+temp, "SHELL=/bin/bash", "LANG=C.UTF-8"), server.URL)
	d.Ctx("init", "--remote", "origin")
	d.writePages()
	return d
}

// ask starts a session, and resume goes on with the last one.
func (d *desk) ask(prompt string, s script) *turn    { d.t.Helper(); return d.run(prompt, s, false) }
func (d *desk) resume(prompt string, s script) *turn { d.t.Helper(); return d.run(prompt, s, true) }

func (d *desk) run(prompt string, s script, resume bool) *turn {
	d.t.Helper()
	turn := d.model.begin(prompt, s)
	output, err := d.start(turn, resume)
	d.model.begin("", script{}) // so that a late request cannot change the turn
	if err != nil || len(turn.main) == 0 || len(turn.left.main)+len(turn.left.subagent) > 0 {
		d.t.Fatalf("the turn did not finish (%v): %d requests, not played: %+v\n%s", err, len(turn.main), turn.left, output)
	}
	return turn
}

// start runs the host to its end.
func (d *desk) start(turn *turn, resume bool) (string, error) {
	var output strings.Builder
	cmd := d.Command(d.program(), append(d.flags, d.arguments(turn.prompt, resume)...)...)
	cmd.Stdout, cmd.Stderr = &output, &output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	group := -cmd.Process.Pid
	d.t.Cleanup(func() { _ = syscall.Kill(group, syscall.SIGKILL) })
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		return output.String(), err
	case <-turn.interrupted:
		err := syscall.Kill(group, syscall.SIGINT)
		<-ended //nolint:errcheck // we interrupted it
		return output.String(), err
	}
}

func writeSettings(user *testkit.Member, name string, content object) {
	user.WriteFile(filepath.Join(user.Home, name), encode(content))
}
