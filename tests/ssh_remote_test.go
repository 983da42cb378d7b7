//go:build remotes && unix

package tests

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"sync/atomic"
	"testing"

	"gitctx/tests/testkit"
)

// sshServer starts one sshd for each connection to a loopback port.
type sshServer struct {
	net.Listener
	// config makes "team" an alias of the server, with a key that it accepts.
	config      string
	connections atomic.Int32
	silent      atomic.Bool
}

const sshdConfig = `HostKey %[1]s/host
AuthorizedKeysFile %[1]s/member.pub
SetEnv HOME=%[1]s
StrictModes no
UsePAM no
PasswordAuthentication yes
KbdInteractiveAuthentication no
DisableForwarding yes
AcceptEnv GIT_PROTOCOL
`

const sshConfig = `Host team
	HostName 127.0.0.1
	Port %[2]d
	User %[3]s
	IdentityFile %[1]s/member
	IdentitiesOnly yes
	HostKeyAlias team
	UserKnownHostsFile %[1]s/known_hosts
	KexAlgorithms curve25519-sha256
`

func serveSSH(t *testing.T, team *testkit.Team) *sshServer {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%v (this test needs OpenSSH's server and client)", err)
		}
	}
	sshd, err := exec.LookPath("sshd")
	if err != nil {
		sshd, err = exec.LookPath("/usr/sbin/sshd")
	}
	check(err)
	if os.Geteuid() == 0 {
		// As root, sshd needs the empty folder that its service would have made.
		check(os.MkdirAll("/run/sshd", 0o755))
	}
	me, err := user.Current()
	check(err)
	s := &sshServer{}
	s.Listener, err = net.Listen("tcp", "127.0.0.1:0")
	check(err)
	t.Cleanup(func() { _ = s.Close() })

	admin := team.Outsider("sshd")
	for _, key := range []string{"host", "member"} {
		check(admin.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	}
	admin.WriteFile("known_hosts", "team "+admin.ReadFile("host.pub"))
	admin.WriteFile("sshd_config", fmt.Sprintf(sshdConfig, admin.Dir))
	s.config = fmt.Sprintf(sshConfig, admin.Dir, s.Addr().(*net.TCPAddr).Port, me.Username)
	go func() {
		for {
			conn, err := s.Accept()
			if err != nil {
				return
			}
			s.connections.Add(1)
			go func() {
				defer conn.Close()
				if s.silent.Load() {
					<-t.Context().Done()
				} else if socket, err := conn.(*net.TCPConn).File(); err == nil {
					defer socket.Close()
					session := exec.CommandContext(t.Context(), sshd, "-i", "-e", "-f", admin.Path("sshd_config"))
					session.Stdin, session.Stdout = socket, socket
					_ = session.Run()
				}
			}()
		}
	}()
	return s
}

// join names the SSH config in the clone's own settings, by a relative path: ssh
// finds ~/.ssh by the user's account, not by HOME.
func (s *sshServer) join(team *testkit.Team, name string) *testkit.Member {
	config := team.Outsider(name)
	config.WriteFile("../ssh_config", s.config)
	return joinAt(team, name, "team:"+team.Remote, "core.sshCommand", "ssh -F ../ssh_config")
}

func TestRemoteOverSSH(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	server := serveSSH(t, team)
	ana, ben := server.join(team, "ana"), server.join(team, "ben")
	ana.Write("trials", "concept", "Seven days.\n")
	server.connections.Store(0)
	ana.Ctx("push")
	testkit.Equal(t, server.connections.Swap(0), 2)
	testkit.Contains(t, ben.Agent().Call("ctx_pull", nil), "Pulled 1 page")
	testkit.Equal(t, server.connections.Swap(0), 1)
	testkit.Contains(t, ben.Ctx("status"), "Server: team:", "Repo: acme-api", "Authenticated: yes")

	ben.Remove(".contexo.toml")
	ana.Write("plans", "concept", "Three plans.\n")
	ana.Agent().Call("ctx_push", testkit.Args{"slugs": "plans"})
	ben.Ctx("pull")
	awaitActivity(t, ana, "pull ben ctx-cli 1", "push ana claude-code 1", "push ana ctx-cli 1")
}

func TestRemoteOverSSHFailsWithACauseAndAFix(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	server := serveSSH(t, team)
	ana := server.join(team, "ana")
	fails := func(m *testkit.Member, parts ...string) {
		t.Helper()
		testkit.Contains(t, m.Fails(1, "pull"), parts...)
		testkit.Contains(t, m.Agent().Fails("ctx_pull", nil), parts...)
	}
	ana.Replace("../ssh_config", "/known_hosts", "/no_hosts")
	fails(ana, "Host key verification failed", "accept the server's key")
	ana.WriteFile("../ssh_config", server.config)

	// Without its key, ssh would ask for a password.
	ana.Replace("../ssh_config", "/member", "/no_key")
	fails(ana, "Permission denied", "ssh-agent")
	testkit.Contains(t, ana.Ctx("status"), "Authenticated: no", "drifted on server: unknown")
	ana.WriteFile("../ssh_config", server.config)

	server.silent.Store(true)
	fails(ana.WithEnv("CONTEXO_TIMEOUT=1"), "did not answer for 1s", "CONTEXO_TIMEOUT")
	_ = server.Close()
	fails(ana, "Connection refused", "check the network")
}
