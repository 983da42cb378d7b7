//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// place is a folder to run commands in, with the benchmark's own environment.
type place struct {
	dir   string
	env   []string
	input string
}

// sample is one timed piece of work.
type sample struct {
	took   time.Duration
	peak   int64 // resident bytes of the largest process; 0 when unknown
	output string
}

func (s sample) then(next sample) sample {
	return sample{took: s.took + next.took, peak: max(s.peak, next.peak), output: next.output}
}

// saying stops the run unless the work did what it is timed for.
func (s sample) saying(text string) sample {
	if !strings.Contains(s.output, text) {
		log.Panicf("expected %q in:\n%.2000s", text, s.output)
	}
	return s
}

func (p place) store() string { return filepath.Join(p.dir, ".contexo") }

func (p place) with(input string) place {
	p.input = input
	return p
}

func (p place) write(name, text string) {
	path := filepath.Join(p.dir, name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(text), 0o644))
}

func (p place) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

func (p place) ctx(args ...string) sample { return p.run("git", append([]string{"ctx"}, args...)...) }

func (p place) run(program string, args ...string) sample {
	s, err := p.try(program, args...)
	if err != nil {
		log.Panicf("%s %s: %v\n%.2000s", program, strings.Join(args, " "), err, s.output)
	}
	return s
}

func (p place) try(program string, args ...string) (sample, error) {
	var output bytes.Buffer
	cmd := p.command(program, args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if p.input != "" {
		cmd.Stdin = strings.NewReader(p.input)
	}
	start := time.Now()
	err := cmd.Run()
	s := sample{took: time.Since(start), output: output.String()}
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		if s.peak = usage.Maxrss; runtime.GOOS != "darwin" {
			s.peak <<= 10
		}
	}
	return s, err
}

// settle waits for background work, so that it is charged to neither side.
func (f *fixture) settle() {
	time.Sleep(25 * time.Millisecond)
	for _, path := range must(filepath.Glob(filepath.Join(f.dir, "*", ".git", "contexo", "ctx", "job-*"))) {
		lock := flock.New(path)
		check(lock.Lock())
		check(lock.Unlock())
	}
}

// agent is an MCP client with its own mcp-ctx.
type agent struct {
	client *client.Client
	server *exec.Cmd
}

func (f *fixture) agent(p place) *agent {
	a := &agent{}
	a.client = must(client.NewStdioMCPClientWithOptions(filepath.Join(f.bin, "mcp-ctx"), nil, nil,
		transport.WithCommandFunc(func(_ context.Context, program string, _, _ []string) (*exec.Cmd, error) {
			a.server = p.command(program)
			return a.server, nil
		})))
	must(a.client.Initialize(context.Background(), mcp.InitializeRequest{Params: mcp.InitializeParams{
		ProtocolVersion: mcp.LATEST_PROTOCOL_VERSION, ClientInfo: mcp.Implementation{Name: "bench"},
	}}))
	f.agents = append(f.agents, a)
	return a
}

type arguments = map[string]any

func (a *agent) call(tool string, args arguments) sample {
	start := time.Now()
	result := must(a.client.CallTool(context.Background(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}}))
	s := sample{took: time.Since(start), peak: a.memory("VmHWM"), output: mcp.GetTextFromContent(result.Content[0])}
	if result.IsError {
		log.Panicf("%s: %s", tool, s.output)
	}
	return s
}

func (a *agent) read(uri string) sample {
	start := time.Now()
	must(a.client.ReadResource(context.Background(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}}))
	return sample{took: time.Since(start), peak: a.memory("VmHWM")}
}

// memory reads a field of the server's status on Linux, and is 0 elsewhere.
func (a *agent) memory(field string) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", a.server.Process.Pid))
	_, value, _ := strings.Cut(string(status), field+":")
	var kilobytes int64
	_, _ = fmt.Sscan(value, &kilobytes)
	return kilobytes << 10
}
