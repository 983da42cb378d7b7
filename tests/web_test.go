package tests

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

// serveWeb starts `git ctx web`, and gives the address that it prints.
func serveWeb(t *testing.T, m *testkit.Member) string {
	t.Helper()
	cmd := m.Command("git-ctx", "web")
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("git ctx web printed no address: %v", err)
	}
	return strings.TrimSpace(address)
}

// fetchWeb requests an address, under another Host if one is given, and checks the status.
func fetchWeb(t *testing.T, status int, method, address, host string) (string, http.Header) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Host = host
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status {
		t.Fatalf("%s %s: status %d, want %d (%v)\n%s", method, address, response.StatusCode, status, err, body)
	}
	return string(body), response.Header
}

func getWeb(t *testing.T, status int, address string) string {
	t.Helper()
	body, _ := fetchWeb(t, status, http.MethodGet, address, "")
	return body
}

func TestWebAnswersOnlyItsOwner(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Join("dev")
	dev.Write("trial-length", "concept", "Fourteen days.\n")
	address := serveWeb(t, dev)
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Equal(t, parsed.Hostname(), "127.0.0.1")
	origin, token := "http://"+parsed.Host, strings.Trim(parsed.Path, "/")

	body, header := fetchWeb(t, http.StatusOK, http.MethodGet, address, "localhost:9000")
	testkit.Contains(t, body, "trial-length")
	testkit.Contains(t, header.Get("Content-Security-Policy"), "default-src 'none'")
	testkit.Lacks(t, header.Get("Content-Security-Policy"), "unsafe", "*")
	testkit.Equal(t, header.Get("Referrer-Policy"), "no-referrer")
	testkit.Contains(t, getWeb(t, http.StatusOK, origin+"/"+token), "trial-length")

	for _, path := range []string{"/", "/page/concept/trial-length", "/assets/base.css", "/" + token[1:] + "/", "/" + token + "x/"} {
		testkit.Lacks(t, getWeb(t, http.StatusForbidden, origin+path), "trial-length", token)
	}
	for _, host := range []string{"other.example", "localhost.other.example:" + parsed.Port()} {
		body, _ := fetchWeb(t, http.StatusForbidden, http.MethodGet, address, host)
		testkit.Lacks(t, body, "trial-length")
	}
	fetchWeb(t, http.StatusMethodNotAllowed, http.MethodPost, address+"page/concept/trial-length", "")
	getWeb(t, http.StatusNotFound, address+"page/concept/..%2F..%2Fconfig.toml")
	testkit.Contains(t, dev.Fails(1, "web", "--port", parsed.Port()), parsed.Port(), "without --port")
}

func TestWebFollowsTheFiles(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Join("dev")
	address := serveWeb(t, dev)
	for view, text := range map[string]string{"": "No pages yet", "code": "0 pages", "graph": "No links", "activity": "Nothing yet", "search?q=x": "No page matches"} {
		testkit.Contains(t, getWeb(t, http.StatusOK, address+view), text)
	}

	dev.WriteFile(".contexo/wiki/concepts/by-hand.md", "\ufeffRefunds take a week.\r\n")
	dev.WriteFile(".contexo/wiki/concepts/broken.md", "---\ntags: [a\n---\n")
	testkit.Contains(t, getWeb(t, http.StatusOK, address), "by-hand", "1 file cannot be read", "broken.md")
	testkit.Contains(t, getWeb(t, http.StatusOK, address+"search?q=refu"), "by-hand")
	testkit.Contains(t, getWeb(t, http.StatusOK, address+"page/concept/by-hand"), "<p>Refunds take a week.</p>")
	testkit.Contains(t, getWeb(t, http.StatusOK, address+"page/concept/by-hand/evolution"), "not been pushed")
	testkit.Contains(t, getWeb(t, http.StatusInternalServerError, address+"page/concept/broken"), "broken.md")
	testkit.Contains(t, getWeb(t, http.StatusOK, address+"?skip=999"), "Previous")
	getWeb(t, http.StatusNotFound, address+"page/concept/absent")
}

func TestWebNeverServesUndoVersions(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Join("dev")
	dev.Write("plan", "concept", "A private draft.\n")
	dev.Write("plan", "concept", "The shared plan.\n")
	dev.Ctx("push")
	address := serveWeb(t, dev)
	for _, view := range []string{"page/concept/plan", "page/concept/plan/evolution", "search?q=draft+plan"} {
		body := getWeb(t, http.StatusOK, address+view)
		testkit.Contains(t, body, "The shared")
		testkit.Lacks(t, body, "private")
	}
}

func TestWebSaysWhenAPageIsBehindOrRetired(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	dev := team.Join("dev")
	dev.Write("plan", "concept", "## Price\n\nTen.\n")
	dev.Ctx("push")
	priya := team.Join("priya")
	priya.Replace(".contexo/wiki/concepts/plan.md", "Ten", "Twelve")
	priya.Ctx("push", "--yes")
	dev.Write("new-plan", "concept", "Free.\n", "--supersedes", "plan")
	dev.Ctx("status")
	testkit.Contains(t, getWeb(t, http.StatusOK, serveWeb(t, dev)+"page/concept/plan"),
		"priya changed this page on the server", "Price", "Superseded", "/page/concept/new-plan")
}
