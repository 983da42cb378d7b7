package testkit

import (
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
)

// HTTPServer serves the team's repository on loopback with `git http-backend`.
type HTTPServer struct {
	*httptest.Server
	// Remote is the repository's URL.
	Remote string

	mu          sync.Mutex
	intercept   Interceptor
	connections int
	clients     []string
}

// Interceptor answers a request in git's place, or passes it on to git.
type Interceptor func(w http.ResponseWriter, r *http.Request, git http.Handler)

// ServeHTTP starts a server that lets anyone read and write, and ends with the test.
func (team *Team) ServeHTTP() *HTTPServer {
	team.t.Helper()
	program, err := exec.LookPath("git")
	if err != nil {
		team.t.Fatal(err)
	}
	backend := &cgi.Handler{Path: program, Args: []string{"http-backend"}, Dir: team.Dir, Env: []string{
		"GIT_PROJECT_ROOT=" + team.Dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=member", "GIT_CONFIG_NOSYSTEM=1",
	}}
	s := &HTTPServer{}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		intercept := s.intercept
		s.clients = append(s.clients, r.Header.Get("X-Contexo-Client"))
		s.mu.Unlock()
		if intercept == nil {
			backend.ServeHTTP(w, r)
		} else {
			intercept(w, r, backend)
		}
	}))
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if state == http.StateNew {
			s.connections++
		}
	}
	s.Start()
	s.Remote = s.URL + "/" + filepath.Base(team.Remote)
	team.t.Cleanup(s.Stop)
	return s
}

// Stop takes the server down at once.
func (s *HTTPServer) Stop() {
	_ = s.Listener.Close()
	s.CloseClientConnections()
	s.Close()
}

// Intercept changes how the server behaves; nil makes it well again.
func (s *HTTPServer) Intercept(intercept Interceptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = intercept
}

// Traffic counts the connections since it was last called, and lists the
// clients that their requests named.
func (s *HTTPServer) Traffic() (connections int, clients []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	connections, clients = s.connections, slices.Compact(slices.Sorted(slices.Values(s.clients)))
	s.connections, s.clients = 0, nil
	return connections, clients
}
