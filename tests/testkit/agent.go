package testkit

import (
	"cmp"
	"context"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// The two eras of the protocol.
const (
	Legacy = mcp.ProtocolVersion20251125
	Modern = mcp.ProtocolVersion20260728
)

// Host describes the program that starts mcp-ctx. The zero value is Claude Code.
type Host struct {
	Name     string
	Protocol string
	Args     []string // for mcp-ctx
	Roots    []string // folders that the host offers when asked
}

// Args are a tool's arguments, as a model might send them.
type Args = map[string]any

// Agent is one connection to its own mcp-ctx, which ends with the test.
type Agent struct {
	*client.Client
	Instructions string
	t            testing.TB
}

// Agent connects as Claude Code does.
func (m *Member) Agent() *Agent {
	m.t.Helper()
	return m.AgentOn(Host{})
}

// AgentOn connects as the given host.
func (m *Member) AgentOn(host Host) *Agent {
	m.t.Helper()
	protocol := cmp.Or(host.Protocol, Modern)
	options := []client.ClientOption{client.WithProtocolVersion(protocol), client.WithDiscoverTimeout(patience)}
	if host.Roots != nil {
		options = append(options, client.WithRootsHandler(roots(host.Roots)))
	}
	start := func(context.Context, string, []string, []string) (*exec.Cmd, error) {
		return m.WithInput("").Command("mcp-ctx", host.Args...), nil
	}
	c := client.NewClient(transport.NewStdioWithOptions("mcp-ctx", nil, nil, transport.WithCommandFunc(start)), options...)
	m.check(c.Start(context.Background()))
	m.t.Cleanup(func() { _ = c.Close() })

	agent := &Agent{Client: c, t: m.t}
	hello, err := c.Initialize(agent.context(), mcp.InitializeRequest{Params: mcp.InitializeParams{
		ProtocolVersion: protocol,
		ClientInfo:      mcp.Implementation{Name: cmp.Or(host.Name, "claude-code"), Version: "1"},
	}})
	m.check(err)
	Equal(m.t, hello.ProtocolVersion, protocol)
	agent.Instructions = hello.Instructions
	return agent
}

// Try calls a tool and says whether the result is an error. It may be called
// from any goroutine.
func (a *Agent) Try(tool string, args Args) (text string, isError bool) {
	a.t.Helper()
	result, err := a.CallTool(a.context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		a.t.Errorf("%s: protocol error: %v", tool, err)
		return err.Error(), true
	}
	var all strings.Builder
	for _, content := range result.Content {
		all.WriteString(mcp.GetTextFromContent(content))
	}
	return all.String(), result.IsError
}

// Call calls a tool, which must succeed.
func (a *Agent) Call(tool string, args Args) string {
	a.t.Helper()
	text, isError := a.Try(tool, args)
	if isError {
		a.t.Fatalf("%s failed: %.6000s", tool, text)
	}
	return text
}

// Fails calls a tool, which must return an error result.
func (a *Agent) Fails(tool string, args Args) string {
	a.t.Helper()
	text, isError := a.Try(tool, args)
	if !isError {
		a.t.Fatalf("%s succeeded: %.6000s", tool, text)
	}
	return text
}

// TryRead reads a resource.
func (a *Agent) TryRead(uri string) (string, error) {
	result, err := a.ReadResource(a.context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
	if err != nil {
		return "", err
	}
	var all strings.Builder
	for _, content := range result.Contents {
		if text, ok := mcp.AsTextResourceContents(content); ok {
			all.WriteString(text.Text)
		}
	}
	return all.String(), nil
}

// Read reads a resource, which must exist.
func (a *Agent) Read(uri string) string {
	a.t.Helper()
	text, err := a.TryRead(uri)
	if err != nil {
		a.t.Fatalf("read %s: %v", uri, err)
	}
	return text
}

// Tools lists what the server offers.
func (a *Agent) Tools() []mcp.Tool {
	a.t.Helper()
	result, err := a.ListTools(a.context(), mcp.ListToolsRequest{})
	if err != nil {
		a.t.Fatalf("tools/list: %v", err)
	}
	return result.Tools
}

func (a *Agent) context() context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	a.t.Cleanup(cancel)
	return ctx
}

type roots []string

func (dirs roots) ListRoots(context.Context, mcp.ListRootsRequest) (*mcp.ListRootsResult, error) {
	result := &mcp.ListRootsResult{Roots: []mcp.Root{}}
	for _, dir := range dirs {
		uri := url.URL{Scheme: "file", Path: filepath.ToSlash(dir)}
		result.Roots = append(result.Roots, mcp.Root{URI: uri.String()})
	}
	return result, nil
}
