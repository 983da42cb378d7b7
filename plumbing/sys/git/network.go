package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

// Attendance says who could answer if git asked for a password.
type Attendance int

const (
	// Unattended never prompts, on a terminal or in a window.
	Unattended Attendance = iota
	// Scripted has no terminal, but may use an askpass program.
	Scripted
	// Interactive lets git and ssh use the terminal.
	Interactive
)

// ErrSilent means that a network call was stopped for making no progress.
var ErrSilent = errors.New("the server did not answer")

// Network bounds a call that talks to a server.
type Network struct {
	Attendance Attendance
	// Patience is how long git may stay silent. Pass --progress, so that a
	// long transfer keeps talking.
	Patience time.Duration
	// Heard, if set, is given what git and the server said, less the progress.
	Heard func(messages string)
}

// patiencesInAll bounds a whole call that nobody watches, in multiples of its patience.
const patiencesInAll = 15

// Call is Run for a command that uses the network.
func (r Runner) Call(ctx context.Context, network Network, args ...string) ([]byte, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	timer := time.AfterFunc(network.Patience, func() { stop(fmt.Errorf("%w for %s", ErrSilent, network.Patience)) })
	defer timer.Stop()
	if network.Attendance != Interactive {
		// A server can talk for ever and send nothing, and nobody is there to stop it.
		limit := network.Patience * patiencesInAll
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w in full within %s", ErrSilent, limit))
		defer cancel()
		r = r.WithEnv("GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never")
	}
	if network.Attendance == Unattended {
		r = r.WithEnv("GIT_ASKPASS=")
	}
	cmd := r.command(ctx, args)
	if network.Attendance != Interactive {
		leaveTerminal(cmd)
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Stderr = io.MultiWriter(&stderr, heartbeat(func() { timer.Reset(network.Patience) }))
	err := cmd.Run()
	messages := withoutProgress(stderr.String())
	if network.Heard != nil {
		network.Heard(messages)
	}
	return stdout.Bytes(), explain(ctx, err, args, messages)
}

type heartbeat func()

func (beat heartbeat) Write(p []byte) (int, error) {
	beat()
	return len(p), nil
}

func withoutProgress(stderr string) string {
	var kept []string
	for line := range strings.Lines(stderr) {
		line = strings.TrimSpace(line)
		text := strings.TrimPrefix(line, "remote: ")
		isProgress := strings.Contains(text, "\r") || strings.HasSuffix(text, ", done.") ||
			strings.HasPrefix(text, "Total ") || strings.HasPrefix(text, "Delta compression")
		if !isProgress && text != "" && text != "remote:" {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}
