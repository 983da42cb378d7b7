// Package hooks connects git-ctx to agent hosts and to git: wiring goes out,
// payloads come in. Each host has one adapter file, named after it.
//
// [Install], [Uninstall] and [Status] manage the wiring; [Handle] answers an
// agent's hook and [RunGitHook] answers git's.
package hooks

import (
	"os"
	"path/filepath"
	"slices"

	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/git"
)

// agent is the adapter for one agent program.
type agent struct {
	name  string // as --tool takes it
	title string
	// A host is detected by its folder, in the project or at home, or by a
	// program on PATH. One with neither is wired only on request.
	folder   string
	programs []string
	hooks    *hookFile // nil when we wire no hooks for it
	mcp      wiring
	approval string // what the user must do before the host honours our wiring
	// read and answer speak the host's hook protocol. Context may be empty.
	read   func(payload) event
	answer func(p payload, context string) answer
}

func agents() []agent {
	return []agent{claude(), codex(), cursor(), gemini(), vscode(), copilot(), opencode()}
}

// wiredByDefault is true for Claude Code, and for other hosts that are detected.
func (h agent) wiredByDefault(root string) bool {
	if h.name == claudeName {
		return true
	}
	if h.folder == "" {
		return false
	}
	home, _ := os.UserHomeDir() // without a home, the project's folder still counts
	return files.Exists(filepath.Join(root, h.folder)) || home != "" && files.Exists(filepath.Join(home, h.folder)) ||
		slices.ContainsFunc(h.programs, func(program string) bool {
			_, found := git.FindProgram(program)
			return found
		})
}
