package testkit

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// Member is one person at a shell. In, For and the With methods return copies.
type Member struct {
	Name  string
	Home  string
	Dir   string // the working directory: the clone's root, unless changed by In
	Env   []string
	input string
	t     testing.TB
}

// Result is a finished command.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Output is both streams.
func (r Result) Output() string { return r.Stdout + r.Stderr }

// In changes the working directory.
func (m Member) In(dir string) *Member {
	m.Dir = m.Path(dir)
	return &m
}

// For reports failures to a subtest.
func (m Member) For(t testing.TB) *Member {
	m.t = t
	return &m
}

// WithEnv adds NAME=value pairs.
func (m Member) WithEnv(pairs ...string) *Member {
	m.Env = slices.Concat(m.Env, pairs)
	return &m
}

// WithInput feeds standard input.
func (m Member) WithInput(text string) *Member {
	m.input = text
	return &m
}

// Command prepares a program, for a test that must start or kill it itself.
// "git-ctx" and "mcp-ctx" name the binaries under test.
func (m *Member) Command(program string, args ...string) *exec.Cmd {
	if program == "git-ctx" || program == "mcp-ctx" {
		program = filepath.Join(Bin(m.t), program)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	m.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = m.Dir, m.Env, 5*time.Second
	if m.input != "" {
		cmd.Stdin = strings.NewReader(m.input)
	}
	return cmd
}

// Run runs any program to its end, whatever its exit code. It may be called
// from any goroutine.
func (m *Member) Run(program string, args ...string) Result {
	m.t.Helper()
	var stdout, stderr strings.Builder
	cmd := m.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		m.t.Errorf("%s: %s %q: %v", m.Name, program, args, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// Git runs git, which must succeed, and returns its standard output.
func (m *Member) Git(args ...string) string {
	m.t.Helper()
	r := m.Run("git", args...)
	if r.Code != 0 {
		m.t.Fatalf("%s: git %s: exit %d\n%s", m.Name, strings.Join(args, " "), r.Code, r.Output())
	}
	return r.Stdout
}

// Ctx runs `git ctx`, which must succeed, and returns its standard output.
func (m *Member) Ctx(args ...string) string {
	m.t.Helper()
	return m.Git(append([]string{"ctx"}, args...)...)
}

// Try runs `git ctx`, whatever its exit code. It may be called from any goroutine.
func (m *Member) Try(args ...string) Result {
	m.t.Helper()
	return m.Run("git", append([]string{"ctx"}, args...)...)
}

// Fails runs `git ctx`, which must exit with code, and returns both streams.
func (m *Member) Fails(code int, args ...string) string {
	m.t.Helper()
	r := m.Try(args...)
	if r.Code != code {
		m.t.Fatalf("%s: git ctx %s: exit %d, want %d\n%s", m.Name, strings.Join(args, " "), r.Code, code, r.Output())
	}
	return r.Output()
}

// JSON runs `git ctx ... --json` and decodes its output.
func JSON[T any](m *Member, args ...string) T {
	m.t.Helper()
	var value T
	out := m.Ctx(append(slices.Clip(args), "--json")...)
	if err := json.Unmarshal([]byte(out), &value); err != nil {
		m.t.Fatalf("git ctx %s --json: %v\n%s", strings.Join(args, " "), err, out)
	}
	return value
}

// Write runs `git ctx write SLUG --type TYPE` with body on standard input.
func (m *Member) Write(slug, pageType, body string, flags ...string) string {
	m.t.Helper()
	return m.WithInput(body).Ctx(append([]string{"write", slug, "--type", pageType}, flags...)...)
}

// Commit commits everything in the clone of the code.
func (m *Member) Commit(message string) {
	m.t.Helper()
	m.Git("add", "-A")
	m.Git("commit", "-q", "-m", message)
}

// Path resolves a slash-separated name against the working directory.
func (m *Member) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(m.Dir, filepath.FromSlash(name))
}

// WriteFile saves a file as an editor would, and makes its folder.
func (m *Member) WriteFile(name, text string) {
	m.t.Helper()
	m.check(os.MkdirAll(filepath.Dir(m.Path(name)), 0o755))
	m.check(os.WriteFile(m.Path(name), []byte(text), 0o644))
}

// ReadFile returns a file, which must exist.
func (m *Member) ReadFile(name string) string {
	m.t.Helper()
	data, err := os.ReadFile(m.Path(name))
	m.check(err)
	return string(data)
}

// Replace edits a file by hand. The old text must be in it.
func (m *Member) Replace(name, old, replacement string) {
	m.t.Helper()
	text := m.ReadFile(name)
	if !strings.Contains(text, old) {
		m.t.Fatalf("%s: %s lacks %q:\n%s", m.Name, name, old, text)
	}
	m.WriteFile(name, strings.Replace(text, old, replacement, 1))
}

// Remove deletes a file or a folder.
func (m *Member) Remove(name string) {
	m.t.Helper()
	m.check(os.RemoveAll(m.Path(name)))
}

// Exists reports whether there is anything by that name.
func (m *Member) Exists(name string) bool {
	_, err := os.Lstat(m.Path(name))
	return err == nil
}

func (m *Member) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatalf("%s: %v", m.Name, err)
	}
}
