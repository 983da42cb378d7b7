package tests

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gitctx/tests/testkit"
)

const httpPassword = "invented-password"

func askForPassword(w http.ResponseWriter, r *http.Request, git http.Handler) {
	if _, password, _ := r.BasicAuth(); password == httpPassword {
		git.ServeHTTP(w, r)
		return
	}
	w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
	w.WriteHeader(http.StatusUnauthorized)
}

// joinAt is a member whose origin is url, and whose pulls leave no receipts.
func joinAt(team *testkit.Team, name, url string, settings ...string) *testkit.Member {
	m := team.Clone(name)
	m.Git("remote", "set-url", "origin", url)
	for i := 0; i < len(settings); i += 2 {
		m.Git("config", settings[i], settings[i+1])
	}
	m.WriteFile(".contexo.toml", "activity = false\n")
	m.Ctx("init", "--remote", "origin")
	return m
}

func TestHTTPRemoteWithACredentialHelper(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	server := team.ServeHTTP()
	server.Intercept(askForPassword)
	ana := joinAt(team, "ana", server.Remote,
		"credential.helper", "!f() { echo username=ana; echo password="+httpPassword+"; }; f",
		"http."+server.URL+"/.extraHeader", "X-Team: acme")
	ben := joinAt(team, "ben", strings.Replace(server.Remote, "://", "://ben:"+httpPassword+"@", 1))
	traffic := func(most int, client string) {
		t.Helper()
		connections, clients := server.Traffic()
		testkit.Equal(t, fmt.Sprint(connections, clients), fmt.Sprint(most, []string{client}))
	}
	traffic(4, "ctx-cli")

	ana.Write("trials", "concept", "Seven days.\n")
	ana.Ctx("push")
	traffic(2, "ctx-cli")
	testkit.Contains(t, ben.Ctx("pull"), "Pulled 1 page")
	traffic(1, "ctx-cli")
	ben.Write("trials", "concept", "Thirty days.\n")
	ben.AgentOn(testkit.Host{Name: "cursor\r\nX-Other: 1"}).Call("ctx_push", testkit.Args{"slugs": "trials"})
	traffic(2, "cursorX-Other: 1")
	ana.Write("plans", "concept", "Three plans.\n")
	testkit.Contains(t, ana.Ctx("push"), "Merged 1 page")
	traffic(2, "ctx-cli")

	ben.Ctx("remote", "set", "--ref", "refs/heads/notes")
	ben.Ctx("push")
	for _, slug := range []string{"first", "second"} {
		server.Traffic()
		ben.Write(slug, "concept", "Text.\n")
		ben.Ctx("push", "--propose")
		traffic(2, "ctx-cli")
	}
	testkit.Lacks(t, ben.Ctx("status")+ben.Ctx("remote")+ben.Ctx("doctor")+ben.ReadFile(".contexo.toml"), httpPassword)
	server.Stop()
	testkit.Lacks(t, ben.Fails(1, "pull"), httpPassword)
}

func TestHTTPRemoteAsksForAPasswordOnATerminal(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	server := team.ServeHTTP()
	ana := joinAt(team, "ana", server.Remote, "credential.helper", "store --file=.git/passwords")
	server.Intercept(askForPassword)
	agent := ana.Agent()
	testkit.Contains(t, agent.Fails("ctx_pull", nil), "`git ctx pull` in a terminal")
	ana.Terminal("pull").Expect("Username").Send("ana\n").Expect("Password").Send(httpPassword + "\n").Exits(0)
	testkit.Contains(t, agent.Call("ctx_pull", nil), "Already up to date")
}

func TestHTTPRemoteWithAPrivateCertificate(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	server := httptest.NewUnstartedServer(team.ServeHTTP().Config.Handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	ana := joinUnwired(team, "ana")
	ana.Git("remote", "set-url", "origin", server.URL+"/acme-api.git")
	testkit.Contains(t, ana.Fails(1, "pull"), "certificate", "`git config http.sslCAInfo FILE`")
	ana.WriteFile("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	ana.Git("config", "http.sslCAInfo", "ca.pem")
	testkit.Contains(t, ana.Ctx("pull"), "Already up to date")
}

// drip answers with first, then repeats again for as long as the client listens.
func drip(contentType, first, again string) testkit.Interceptor {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", contentType)
		for text := first; r.Context().Err() == nil; text = again {
			if _, err := w.Write([]byte(text)); err != nil {
				return
			}
			_ = http.NewResponseController(w).Flush()
			time.Sleep(100 * time.Millisecond)
		}
	}
}

func TestFailingServersGiveACauseAndAFix(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		behave     testkit.Interceptor
		cause, fix string
	}{
		"down": {nil, "onnect", "check the network"},
		"silent": {func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() },
			"did not answer for 1s", "CONTEXO_TIMEOUT"},
		"trickling": {drip("application/x-git-upload-pack-advertisement", "0", "0"), "did not answer for 1s", "CONTEXO_TIMEOUT"},
		"broken": {func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusBadGateway) },
			"502", "try again"},
		"asking for a password": {askForPassword, "could not read Username", "credential helper"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			team := testkit.NewTeam(t)
			server := team.ServeHTTP()
			ana := joinAt(team, "ana", server.Remote)
			ana.Write("stripe", "entity", "Takes payments.\n")
			if server.Intercept(c.behave); c.behave == nil {
				server.Stop()
			}
			if c.fix == "CONTEXO_TIMEOUT" {
				ana = ana.WithEnv("CONTEXO_TIMEOUT=1")
			}
			agent := ana.Agent()
			for _, said := range []string{ana.Fails(1, "push"), agent.Fails("ctx_pull", nil), ana.Ctx("status")} {
				testkit.Contains(t, said, c.cause, "fix: ", c.fix)
			}
			testkit.Contains(t, agent.Call("ctx_read", testkit.Args{"slug": "stripe"}), "Takes payments.")
			testkit.Equal(t, ana.Run("git", "checkout", "-q", "-b", "topic"), testkit.Result{})
		})
	}
}

func TestServerThatTalksButNeverFinishesIsGivenUpOn(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	server := team.ServeHTTP()
	ana, ben := joinUnwired(team, "ana"), joinAt(team, "ben", server.Remote)
	ana.Write("trials", "concept", "Seven days.\n")
	ana.Ctx("push")
	posts := 0
	server.Intercept(func(w http.ResponseWriter, r *http.Request, git http.Handler) {
		if r.Method == http.MethodPost {
			posts++
		}
		if posts < 2 { // the first lists the refs, the second asks for the pack
			git.ServeHTTP(w, r)
			return
		}
		drip("application/x-git-upload-pack-result", "0014acknowledgments\n000aready\n0001000dpackfile\n", "000d\x02Working\r")(w, r, git)
	})
	testkit.Contains(t, ben.WithEnv("CONTEXO_TIMEOUT=1").Fails(1, "pull"), "did not answer", "CONTEXO_TIMEOUT")
}

func TestGitHooksNeitherWaitForASilentServerNorPileUp(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	server := team.ServeHTTP()
	ana := joinAt(team, "ana", server.Remote).WithEnv("CONTEXO_TIMEOUT=600")
	waiting := make(chan bool, 10)
	server.Intercept(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
		waiting <- true
		<-r.Context().Done()
	})
	ana.Git("checkout", "-q", "-b", "first")
	<-waiting
	for i := range 3 {
		testkit.Equal(t, ana.Run("git", "checkout", "-q", "-b", fmt.Sprint("topic-", i)), testkit.Result{})
	}
	ana.Ctx("background", "add-new")
	ana.Write("trials", "concept", "The store is not locked meanwhile.\n")
	testkit.Equal(t, len(waiting), 0)
}

func TestServerThatRefusesTheRefNamesAFixThatWorks(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := joinAt(team, "ana", team.ServeHTTP().Remote)
	hook := filepath.Join(team.Remote, "hooks", "update")
	ana.WriteFile(hook, "#!/bin/sh\ncase $1 in refs/heads/*) exit;; esac\nprintf 'only \\033[2Jbranches here\\n'\nexit 1\n")
	if err := os.Chmod(hook, 0o755); err != nil {
		t.Fatal(err)
	}
	ana.Write("stripe", "entity", "Takes payments.\n")
	for _, said := range []string{ana.Fails(1, "push"), ana.Agent().Fails("ctx_push", testkit.Args{"slugs": "stripe"})} {
		testkit.Contains(t, said, "only branches here", "`git ctx remote set --ref refs/heads/contexo`")
	}
	ana.Ctx("remote", "set", "--ref", "refs/heads/contexo")
	testkit.Contains(t, ana.Ctx("push"), "Pushed 1 page")

	// Its refusal of a receipt is nobody's concern.
	ben := team.Clone("ben")
	said := ben.Try("init", "--remote", "origin", "--ref", "refs/heads/contexo", "--no-hooks")
	testkit.Contains(t, said.Stdout, "Pulled 1 page")
	testkit.Equal(t, said.Stderr, "")
}
