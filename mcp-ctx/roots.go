package main

import (
	"context"
	"net/url"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"gitctx/plumbing/sys/files"
)

// mayAskRoots reports whether the client's roots could still lead to a project.
func (c *connection) mayAskRoots(ctx context.Context) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	hostNamedDir := c.hasDir() || os.Getenv("CLAUDE_PROJECT_DIR") != ""
	_, capabilities := clientOf(ctx)
	return !hostNamedDir && c.roots == nil && capabilities.Roots != nil
}

func (c *connection) setRoots(answer *mcp.ListRootsResult) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.roots = []string{}
	if answer == nil {
		return
	}
	for _, root := range answer.Roots {
		if uri, err := url.Parse(root.URI); err == nil && uri.Scheme == "file" {
			c.roots = append(c.roots, files.FromURIPath(uri.Path))
		}
	}
}

// rootsQuestion takes the roots from a repeated call, or returns the question
// that makes the client repeat it. It is nil when the call can go on.
func (c *connection) rootsQuestion(ctx context.Context, answers mcp.InputResponses) *server.InputRequestBuilder {
	const id = "roots"
	if _, err := c.find(); !isOutside(err) || !c.mayAskRoots(ctx) {
		return nil
	}
	if _, answered := answers[id]; !answered {
		return server.NewInputRequestBuilder(id).Roots(id)
	}
	c.setRoots(server.RootsResponse(answers, id))
	return nil
}
