// Package git is the only place that starts the git program. It owns the
// environment, keeps git's own words for errors, and bounds network calls.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

// Runner runs git in one folder. It is a value: the With methods return copies.
type Runner struct {
	dir   string
	env   []string
	input io.Reader
}

// Error is a run of git that failed.
type Error struct {
	Args     []string
	ExitCode int
	Stderr   string
}

func (e *Error) Error() string {
	var command strings.Builder
	command.WriteString("git")
	for i, arg := range e.Args {
		if !strings.HasPrefix(arg, "-") && (i == 0 || e.Args[i-1] != "-c") {
			command.WriteString(" " + arg)
			break
		}
	}
	if e.Stderr == "" {
		return fmt.Sprintf("%s: exit status %d", command.String(), e.ExitCode)
	}
	return command.String() + ": " + e.Stderr
}

// ExitCode is git's exit code when err is a failed run, else -1.
func ExitCode(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.ExitCode
	}
	return -1
}

// Inherit runs git in dir with the caller's environment, so that GIT_DIR and
// its kin, which git sets inside hooks, decide the repository.
func Inherit(dir string) Runner {
	// Messages are matched in English, and a read never takes the index lock.
	return Runner{dir: dir, env: append(os.Environ(), "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0")}
}

// In runs git in the repository at dir, whatever repository the environment names.
func In(dir string) Runner {
	r := Inherit(dir)
	r.env = withoutRepositoryVariables(r.env)
	return r
}

// WithEnv adds NAME=value pairs to the environment.
func (r Runner) WithEnv(pairs ...string) Runner {
	r.env = slices.Concat(r.env, pairs)
	return r
}

// WithInput feeds git's standard input.
func (r Runner) WithInput(input io.Reader) Runner {
	r.input = input
	return r
}

// Run returns git's standard output, also when it fails.
func (r Runner) Run(ctx context.Context, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := r.command(ctx, args)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	return stdout.Bytes(), explain(ctx, err, args, stderr.String())
}

// Line is Run for a command that prints one line.
func (r Runner) Line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Run(ctx, args...)
	return strings.TrimRight(string(out), "\r\n"), err
}

// List is Run for a command whose fields end in NUL. Empty ones are left out.
func (r Runner) List(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Run(ctx, args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}

// Stream hands git's output to consume as it comes. Git is stopped when
// consume fails; output that it leaves unread is dropped.
func (r Runner) Stream(ctx context.Context, consume func(io.Reader) error, args ...string) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	var stderr bytes.Buffer
	cmd := r.command(running, args)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return explain(ctx, err, args, "")
	}
	if err := consume(stdout); err != nil {
		stop()
		if failure := cmd.Wait(); failure != nil && stderr.Len() > 0 {
			return explain(ctx, failure, args, stderr.String())
		}
		return err
	}
	_, _ = io.Copy(io.Discard, stdout)
	err = cmd.Wait()
	return explain(ctx, err, args, stderr.String())
}

// FindProgram gives the executable that a name, or a path, stands for.
func FindProgram(name string) (path string, found bool) {
	path, err := exec.LookPath(name)
	return path, err == nil
}

var program = sync.OnceValue(func() string {
	if path, found := FindProgram("git"); found {
		return path
	}
	return "git"
})

func (r Runner) command(ctx context.Context, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program(), args...)
	cmd.Dir, cmd.Env, cmd.Stdin = r.dir, r.env, r.input
	cmd.Cancel = func() error { return terminate(cmd) }
	// An SSH control master or a credential daemon can keep our pipes open.
	cmd.WaitDelay = time.Second
	return cmd
}

func explain(ctx context.Context, err error, args []string, stderr string) error {
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &Error{Args: args, ExitCode: exit.ExitCode(), Stderr: strings.TrimSpace(stderr)}
	}
	return fmt.Errorf("start git: %w", err)
}

// Spawn starts git in the background and does not wait: it outlives us, with
// no terminal and none of our streams.
func (r Runner) Spawn(args ...string) error {
	cmd := r.command(context.Background(), args)
	leaveTerminal(cmd)
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start git: %w", err)
	}
	go func() { _ = cmd.Wait() }()
	return nil
}

// repositoryVariables is what `git rev-parse --local-env-vars` lists, less the
// ones that carry settings, plus two that redirect refs and objects. Asking
// git each time would cost a process; a test compares the lists.
var repositoryVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GRAFT_FILE",
	"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_NAMESPACE",
	"GIT_NO_REPLACE_OBJECTS", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_QUARANTINE_PATH",
	"GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

func withoutRepositoryVariables(env []string) []string {
	return slices.DeleteFunc(env, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(repositoryVariables, name)
	})
}
