package hooks

import (
	"context"
	"slices"
	"strings"

	"gitctx/plumbing/host"
	"gitctx/plumbing/sys/fault"
)

const (
	gitTool  = "git"
	allTools = "all"
)

// Selection narrows a call. Its zero value is what `init` and `doctor` want.
type Selection struct {
	NoHooks, NoMCP bool
	// Tools are host names, "git" or "all". With none, [Install] takes Claude
	// Code, the hosts that it detects and git; the other calls take all.
	Tools []string
	// KeepCommitted leaves alone the wiring that HEAD has, which is the team's.
	KeepCommitted bool
}

type action int

const (
	inspect action = iota
	install
	uninstall
)

// Install wires hosts and git hooks, in place of Contexo's wiring. It is safe
// to repeat. A file that it must leave alone is an [Entry] with a problem, not an error.
func Install(ctx context.Context, repo *host.Host, s Selection) ([]Entry, error) {
	return apply(ctx, repo, s, install)
}

// Uninstall takes our wiring out, with the files and folders that held nothing else.
func Uninstall(ctx context.Context, repo *host.Host, s Selection) ([]Entry, error) {
	return apply(ctx, repo, s, uninstall)
}

// Status reports the wiring and changes nothing.
func Status(ctx context.Context, repo *host.Host, s Selection) ([]Entry, error) {
	return apply(ctx, repo, s, inspect)
}

// toolNames lists the names that s.Tools may hold.
func (s Selection) toolNames() []string {
	var names []string
	for _, h := range agents() {
		if !s.NoMCP || h.hooks != nil {
			names = append(names, h.name)
		}
	}
	if !s.NoHooks {
		names = append(names, gitTool)
	}
	return append(names, allTools)
}

func (s Selection) check() error {
	known := s.toolNames()
	for _, tool := range s.Tools {
		if !slices.Contains(known, tool) {
			return fault.New(fault.Usage, "use --tool with one of: "+strings.Join(known, ", "), "nothing to wire for the tool %q", tool)
		}
	}
	return nil
}

func (s Selection) takes(tool string, byDefault bool) bool {
	return len(s.Tools) == 0 && byDefault || slices.Contains(s.Tools, tool) || slices.Contains(s.Tools, allTools)
}

func apply(ctx context.Context, repo *host.Host, s Selection, act action) ([]Entry, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	site, err := openSite(ctx, repo)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, h := range agents() {
		detected := h.wiredByDefault(repo.Root)
		if !s.takes(h.name, detected || act != install) {
			continue
		}
		wire := func(part Part, w wiring) {
			entry := Entry{Tool: h.name, Part: part, Path: w.path(), Expected: detected && act != uninstall}
			if entry.Committed = s.KeepCommitted && site.committed(ctx, w); entry.Committed {
				entry = site.wire(entry, w, inspect)
			} else {
				entry = site.wire(entry, w, act)
			}
			if act == install && entry.Changed {
				entry.Approval = h.approval
			}
			entries = append(entries, entry)
		}
		if !s.NoMCP {
			wire(MCP, h.mcp)
		}
		if !s.NoHooks && h.hooks != nil {
			wire(Hooks, h.hooks)
		}
	}
	if !s.NoHooks && s.takes(gitTool, true) {
		entries = append(entries, site.wireGitHooks(ctx, act)...)
	}
	if act == inspect {
		return entries, nil
	}
	return entries, site.saveBlanks()
}
