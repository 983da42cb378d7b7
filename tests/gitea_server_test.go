//go:build remotes && unix

package tests

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"gitctx/tests/testkit"
)

// gitea is a real forge on loopback. GITEA names the program, if it is not on PATH.
type gitea struct {
	t            *testing.T
	program, dir string
	url          string
}

const giteaConfig = `WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = %[1]s/gitea.db
SQLITE_JOURNAL_MODE = MEMORY
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
ENABLED = false
JWT_SIGNING_ALGORITHM = HS256
[queue]
TYPE = channel
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`

// nobody runs Gitea when the tests are run by root, as which it will not run.
const nobody = 65534

func startGitea(t *testing.T) *gitea {
	t.Helper()
	g := &gitea{t: t, dir: testkit.TempDir(t)}
	var err error
	if g.program, err = exec.LookPath(cmp.Or(os.Getenv("GITEA"), "gitea")); err != nil {
		t.Fatalf("%v (install Gitea, or name it in GITEA)", err)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	g.check(err)
	g.check(free.Close())
	g.url = "http://" + free.Addr().String()
	config := filepath.Join(g.dir, "app.ini")
	g.check(os.WriteFile(config, fmt.Appendf(nil, giteaConfig, g.dir, free.Addr().(*net.TCPAddr).Port), 0o644))
	if os.Geteuid() == 0 {
		g.check(os.Chown(g.dir, nobody, nobody))
		g.check(os.Chown(config, nobody, nobody))
	}

	server := g.command(g.program, "web", "--config", config)
	server.Stdout, server.Stderr = t.Output(), t.Output()
	g.check(server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	testkit.Eventually(t, "Gitea starts", func() bool {
		status, _ := g.try("GET", "/version", nil)
		return status != 0
	})
	g.run(g.program, "admin", "user", "create", "--config", config, "--admin", "--username", "acme",
		"--password", httpPassword, "--email", "acme@example.com", "--must-change-password=false")
	return g
}

func (g *gitea) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = g.dir, []string{"HOME=" + g.dir, "USER=git", "PATH=/usr/local/bin:/usr/bin:/bin:" + filepath.Dir(g.program)}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

// run is the forge's administrator at a shell.
func (g *gitea) run(program string, args ...string) string {
	g.t.Helper()
	out, err := g.command(program, args...).CombinedOutput()
	if err != nil {
		g.t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

// try calls the API as the repository's owner. The status is 0 when nothing answers.
func (g *gitea) try(method, path string, body testkit.Args) (status int, answer string) {
	data, err := json.Marshal(body)
	g.check(err)
	request, err := http.NewRequest(method, g.url+"/api/v1"+path, bytes.NewReader(data))
	g.check(err)
	request.SetBasicAuth("acme", httpPassword)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, _ = io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

func (g *gitea) api(method, path string, body testkit.Args) string {
	g.t.Helper()
	status, answer := g.try(method, path, body)
	if status/100 != 2 {
		g.t.Fatalf("%s %s: %d %s", method, path, status, answer)
	}
	return answer
}

func (g *gitea) check(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}
