//go:build hosts && linux

package hosts

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// object is JSON in a format that someone else defines.
type object = map[string]any

// move is one answer of the model: words, or the call of a tool.
type move struct {
	say       string
	tool      string
	namespace string
	args      object
	code      string // in place of args, for a tool that takes free text
	tokens    int    // the size of the context, as the model reports it
	interrupt bool   // the user presses Ctrl-C while the host waits for this answer
}

func say(text string) move { return move{say: text} }

// script is what the model does in one turn. Past its end, it says "Done."
type script struct {
	main []move
	// A request that has the task and lacks the user's prompt is the subagent's.
	task     string
	subagent []move
}

func moves(main ...move) script { return script{main: main} }

// turn is one run of a host. A request is the JSON that the model received.
type turn struct {
	prompt         string
	left           script
	main, subagent []string
	interrupted    chan struct{}
}

func (t *turn) last() string { return t.main[len(t.main)-1] }

// model plays the script of the current turn in one host's wire format.
type model struct {
	t    *testing.T
	host *host

	mu    sync.Mutex
	turn  *turn
	count int
}

func (m *model) begin(prompt string, s script) *turn {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.turn = &turn{prompt: prompt, left: s, interrupted: make(chan struct{})}
	return m.turn
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || !strings.HasSuffix(r.URL.Path, m.host.endpoint) {
		http.NotFound(w, r)
		return
	}
	next, id := m.take(string(body))
	if next.interrupt {
		<-r.Context().Done()
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range m.host.stream(next, id) {
		if name, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

// take files a request under its conversation, and gives that conversation's next move.
func (m *model) take(request string) (next move, id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.count++
	id = fmt.Sprintf("%03d", m.count)
	if dir := os.Getenv("HOSTS_LOG"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, strings.ReplaceAll(m.t.Name(), "/", "-")+"-"+id+".json"), []byte(request), 0o644); err != nil {
			m.t.Error(err)
		}
	}
	if m.host.isAside(request) {
		return say("A summary."), id
	}
	t := m.turn
	requests, left := &t.main, &t.left.main
	if t.left.task != "" && strings.Contains(request, t.left.task) && !strings.Contains(request, t.prompt) {
		requests, left = &t.subagent, &t.left.subagent
	}
	*requests = append(*requests, request)
	if len(*left) == 0 {
		return say("Done."), id
	}
	next, *left = (*left)[0], (*left)[1:]
	if next.interrupt {
		close(t.interrupted)
	}
	return next, id
}

// offersNoTools is true of a request for a title or a summary.
func offersNoTools(request string) bool {
	var parsed struct{ Tools []json.RawMessage }
	return json.Unmarshal([]byte(request), &parsed) != nil || len(parsed.Tools) == 0
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
