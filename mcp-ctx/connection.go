package main

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/git"
)

// connection is the one client of this process, and the project that it works
// in. A host may start us only to probe, so nothing is read, watched or
// fetched before the first call.
type connection struct {
	server  *server.MCPServer
	input   *input
	dir     string // from -C
	start   string // the working directory, which may since have been deleted and made again
	offered sync.Once

	mu    sync.Mutex
	roots []string // nil until the client has been asked
	place *workplace
	// entered is another work tree of the same repository, while the agent is there.
	entered *workplace
}

// workplace is what a tool works with.
type workplace struct {
	library *library.Library
	*memory
}

// memory is what the connection has read and written.
type memory struct {
	seen edit.Session
	own  teamsync.Own
}

// prepare offers the tools if there is a project, or may be one. A broken
// project gets them too, so that a call can say what is wrong.
func (c *connection) prepare(ctx context.Context) {
	_, err := c.find()
	if isOutside(err) && c.mayAskRoots(ctx) && !server.IsModernRequest(ctx) {
		c.askRoots(ctx)
		_, err = c.find()
	}
	// The newer protocol lets us ask for roots only from inside a call.
	if !isOutside(err) || c.mayAskRoots(ctx) {
		c.offered.Do(c.offer)
	}
}

// find opens the project, or returns the one that is open.
func (c *connection) find() (*workplace, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entered != nil {
		if p := c.entered.library.Home; p.Present() && files.Exists(c.entered.library.Host.Root) {
			return c.entered, p.Revive(context.Background())
		}
		c.leave()
	}
	if c.place != nil {
		if p := c.place.library.Home; p.Present() {
			return c.place, p.Revive(context.Background())
		}
		c.place.library.Home.Files.Close()
		c.place = nil
	}
	var err error
	for _, dir := range c.candidates() {
		var p *library.Library
		if p, err = openWatched(dir); err == nil {
			c.place = &workplace{p, &memory{}}
		}
		if !isOutside(err) {
			break
		}
	}
	return c.place, err
}

func openWatched(dir string) (*library.Library, error) {
	l, err := library.Open(dir, source.Caller{Attendance: git.Unattended})
	if err == nil {
		l.Home.Files.Watch()
	}
	return l, err
}

func (c *connection) candidates() []string {
	if c.hasDir() {
		return []string{c.dir}
	}
	dirs := []string{".", c.start}
	if dir := os.Getenv("CLAUDE_PROJECT_DIR"); dir != "" {
		dirs = append(dirs, dir)
	}
	return append(dirs, c.roots...)
}

// hasDir is false also for a variable that the host left unexpanded.
func (c *connection) hasDir() bool { return c.dir != "" && !strings.HasPrefix(c.dir, "${") }

func isOutside(err error) bool {
	return errors.Is(err, host.ErrNoRepository) || errors.Is(err, library.ErrNotInitialized)
}

func clientOf(ctx context.Context) (name string, capabilities mcp.ClientCapabilities) {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil && info.ClientCapabilities != nil {
		return info.ClientInfo.Name, *info.ClientCapabilities
	}
	if s, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		return s.GetClientInfo().Name, s.GetClientCapabilities()
	}
	return "", capabilities
}

func (c *connection) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.leave()
	if c.place != nil {
		c.place.library.Home.Files.Close()
	}
}
