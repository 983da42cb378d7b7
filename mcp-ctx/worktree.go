package main

import (
	"slices"

	"gitctx/plumbing/host"
)

// followRoots moves the connection to the work tree that the agent has entered.
// The work trees of a repository share their pages, so it remembers what it
// read and wrote. The caller holds c.mu.
func (c *connection) followRoots() {
	if c.place == nil {
		return
	}
	first := c.place.library.Host
	var trees []string
	for _, root := range c.roots {
		if h, err := host.Find(root); err == nil && h.Common == first.Common {
			trees = append(trees, h.Root)
		}
	}
	if c.entered != nil && slices.Contains(trees, c.entered.library.Host.Root) {
		return
	}
	c.leave()
	if len(trees) == 0 || slices.Contains(trees, first.Root) {
		return
	}
	if l, err := openWatched(trees[0]); err == nil {
		c.entered = &workplace{l, c.place.memory}
	}
}

func (c *connection) leave() {
	if c.entered != nil {
		c.entered.library.Home.Files.Close()
		c.entered = nil
	}
}
