package testkit

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// Keys for [Terminal.Send].
const (
	Enter = "\r"
	Down  = "\x1b[B"
	CtrlC = "\x03"
)

// Terminal is a command on a pseudo-terminal that never answers queries.
type Terminal struct {
	t      testing.TB
	cmd    *exec.Cmd
	pty    *os.File
	closed chan struct{}

	mu      sync.Mutex
	written []byte
	matched int // how much of Text earlier calls of Expect have passed
}

// Terminal starts `git ctx` on a terminal. The pager is cat, unless the
// member's environment names another.
func (m *Member) Terminal(args ...string) *Terminal {
	m.t.Helper()
	cmd := m.Command("git", append([]string{"ctx"}, args...)...)
	cmd.Env = append([]string{"TERM=xterm-256color", "PAGER=cat"}, cmd.Env...)
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 160})
	if errors.Is(err, pty.ErrUnsupported) {
		m.t.Skip("this system has no pseudo-terminals")
	}
	m.check(err)
	term := &Terminal{t: m.t, cmd: cmd, pty: file, closed: make(chan struct{})}
	m.t.Cleanup(func() { _ = file.Close() })
	go term.record()
	return term
}

func (term *Terminal) record() {
	defer close(term.closed)
	chunk := make([]byte, 4096)
	for {
		n, err := term.pty.Read(chunk)
		term.mu.Lock()
		term.written = append(term.written, chunk[:n]...)
		term.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// Raw is all that the command wrote, escape sequences included.
func (term *Terminal) Raw() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return string(term.written)
}

// Text is Raw without escape sequences and carriage returns.
func (term *Terminal) Text() string {
	return strings.ReplaceAll(ansi.Strip(term.Raw()), "\r", "")
}

// Expect waits for text to appear after whatever was expected before.
func (term *Terminal) Expect(text string) *Terminal {
	term.t.Helper()
	for deadline, over := time.After(patience), false; ; {
		if at := strings.Index(term.Text()[term.matched:], text); at >= 0 {
			term.matched += at + len(text)
			return term
		}
		if over {
			term.t.Fatalf("the terminal never showed %q:\n%s", text, term.Text())
		}
		select {
		case <-term.closed:
			over = true
		case <-deadline:
			over = true
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// Send types keys.
func (term *Terminal) Send(keys string) *Terminal {
	term.t.Helper()
	if _, err := term.pty.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
	return term
}

// Choose waits for a menu's option, and takes it by its position from 0.
func (term *Terminal) Choose(label string, position int) *Terminal {
	term.t.Helper()
	return term.Expect(label).Send(strings.Repeat(Down, position) + Enter)
}

// Exits waits for the command to end with code, and returns its Text.
func (term *Terminal) Exits(code int) string {
	term.t.Helper()
	_ = term.cmd.Wait()
	<-term.closed
	if got := term.cmd.ProcessState.ExitCode(); got != code {
		term.t.Fatalf("exit %d, want %d:\n%s", got, code, term.Text())
	}
	return term.Text()
}
