package hooks

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/recall"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/layout"
)

// recallPatience is how long an agent is kept waiting for text that it can do without.
const recallPatience = 2 * time.Second

// mostPaths bounds the file names that one hook looks up.
const mostPaths = 100

// Handle answers one call of an agent's hook: it records what the payload
// tells, and returns the JSON to print, with any pages to recall.
// Agent is the --agent flag.
//
// The answer is valid whatever happens, a panic included. A failure has no one
// to go to: hosts show it to the model, or stop it.
func Handle(ctx context.Context, agent string, input io.Reader) (output []byte) {
	var reply answer
	defer func() {
		_ = recover()
		output, _ = json.Marshal(reply)
	}()
	p, err := readPayload(input)
	if err != nil {
		return
	}
	sender := p.sender(agent)
	reply = sender.answer(p, "")
	if session.Disabled() || p.Session == "" {
		return
	}
	found, dir := p.project()
	if found == nil {
		return
	}
	defer found.Shelter(ctx)
	e := sender.read(p)
	e.Files = projectFiles(found.Root, dir, e.Files, e.moment == toolUsed)
	_ = record(ctx, found.Workspace, p, e)
	if recalled, err := recallFor(ctx, found, p, e); err == nil {
		reply = sender.answer(p, recalled)
	}
	return
}

func record(ctx context.Context, ws *layout.Workspace, p payload, e event) error {
	id, buffers := session.NewSessionID(p.Session), session.Buffers(ws.PendingDir())
	switch e.moment {
	case promptSubmitted:
		return buffers.NotePrompt(ctx, id, e.Key, e.Prompt)
	case toolUsed:
		return buffers.NoteTool(ctx, id, e.Tools[0], e.Files)
	case turnEnded:
		return buffers.Record(ctx, id, e.Exchange)
	default:
		return nil
	}
}

func recallFor(ctx context.Context, found *source.Project, p payload, e event) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, recallPatience)
	defer cancel()
	id := string(session.NewSessionID(p.Session))
	switch {
	case e.moment == sessionStarted:
		return recall.AtStart(ctx, found, id, p.Source == "compact" || p.Source == "clear")
	case e.moment == toolUsed && len(e.Files) > 0:
		// What a subagent is told never reaches the main conversation, so each is told once.
		return recall.ForFiles(ctx, found, id+p.Subagent, e.Files)
	}
	return "", nil
}

// project finds the project that the agent works in, and its folder there. The
// hook's own folder counts only when the payload names none that exists.
func (p payload) project() (*source.Project, string) {
	dirs := slices.DeleteFunc(append([]string{p.Dir}, p.WorkspaceRoots...), func(dir string) bool { return !exists(dir) })
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	for _, dir := range dirs {
		if found, _ := source.Open(dir, layout.Caller{OneShot: true}); found != nil {
			return found, dir
		}
	}
	return nil, ""
}

// projectFiles keeps the paths that are in the work tree, relative to its top.
// Guessed paths must also be files.
func projectFiles(root, dir string, paths []string, guessed bool) []string {
	var files []string
	seen := map[string]bool{"": true}
	for _, path := range paths {
		if seen[path] || len(seen) > mostPaths {
			continue
		}
		seen[path] = true
		if !filepath.IsAbs(path) {
			path, _ = filepath.Abs(filepath.Join(dir, path)) // on failure it is outside the work tree
		}
		if info, err := os.Stat(path); guessed && (err != nil || info.IsDir()) {
			continue
		}
		file, inside := within(root, path)
		if !inside { // root is a real path, and the host's may not be
			folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
			file, inside = within(root, filepath.Join(folder, filepath.Base(path)))
		}
		if top, _, _ := strings.Cut(file, "/"); inside && top != layout.DirName && top != ".git" {
			files = append(files, file)
		}
	}
	return files
}
