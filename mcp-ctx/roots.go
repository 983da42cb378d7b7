package main

import (
	"context"
	"net/url"
	"os"
	"time"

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

// mayHaveMoved reports whether the agent could now be in another work tree.
// Claude Code changes its roots then, but does not say so.
func (c *connection) mayHaveMoved(ctx context.Context, s *workplace) bool {
	_, capabilities := clientOf(ctx)
	return !c.hasDir() && capabilities.Roots != nil && s.library.Host.HasLinkedWorkTrees()
}

// askRoots is for the older protocol, in which a server may send requests.
func (c *connection) askRoots(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	answer, _ := c.server.RequestRoots(ctx, mcp.ListRootsRequest{})
	c.setRoots(answer)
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
	c.followRoots()
}

// rootsQuestion takes the roots from a repeated call, or returns the question
// that makes the client repeat it. It is nil when the call can go on.
func (c *connection) rootsQuestion(ctx context.Context, answers mcp.InputResponses) *server.InputRequestBuilder {
	const id = "roots"
	s, err := c.find()
	switch {
	case !(isOutside(err) && c.mayAskRoots(ctx) || err == nil && c.mayHaveMoved(ctx, s)):
		return nil
	case !server.IsModernRequest(ctx):
		c.askRoots(ctx)
		return nil
	}
	if _, answered := answers[id]; !answered {
		return server.NewInputRequestBuilder(id).Roots(id)
	}
	c.setRoots(server.RootsResponse(answers, id))
	return nil
}
