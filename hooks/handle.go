package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/host"
	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/recall"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/files"
)

// recallPatience is how long an agent is kept waiting for text that it can do without.
const recallPatience = 2 * time.Second

// mostPaths bounds the file names that one hook looks up.
const mostPaths = 100

// Handle answers one call of an agent's hook: it records what the payload
// tells, and returns the JSON to print, with any pages to recall.
// Agent is the --agent flag.
//
// The answer is valid whatever happens, a panic included. A failure goes to the
// error log: hosts would show it to the model, or stop it.
func Handle(ctx context.Context, agent string, input io.Reader) (output []byte) {
	var reply answer
	var l *library.Library
	var err error
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		if l != nil {
			l.Host.Errors().Record("agent hook", err)
		}
		output, _ = json.Marshal(reply)
	}()

	p, err := readPayload(input)
	sender := p.sender(agent)
	if reply = sender.answer(p, ""); session.Disabled() || p.Session == "" && err == nil {
		return
	}
	l, dir := p.library()
	if l == nil || err != nil {
		return
	}
	defer l.Home.Shelter(ctx)
	e := sender.read(p)
	e.Files = projectFiles(l.Host.Root, dir, e.Files, e.moment == toolUsed)
	err = record(ctx, session.Buffers(l.Home.PendingDir()), p, e)
	recalled, recallErr := recallFor(ctx, l, p, e)
	reply, err = sender.answer(p, recalled), errors.Join(err, recallErr)
	return
}

func record(ctx context.Context, buffers session.Buffers, p payload, e event) error {
	id := session.NewSessionID(p.Session)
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

func recallFor(ctx context.Context, l *library.Library, p payload, e event) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, recallPatience)
	defer cancel()
	id := string(session.NewSessionID(p.Session))
	switch {
	case e.moment == sessionStarted:
		start, err := recall.AtStart(ctx, l, id, p.Source == "compact" || p.Source == "clear")
		return report.SessionStart(start), err
	case e.moment == toolUsed && len(e.Files) > 0:
		// What a subagent is told never reaches the main conversation, so each is told once.
		answers, omitted, err := recall.ForFiles(ctx, l, id+p.Subagent, e.Files)
		return report.Recall(answers, omitted), err
	}
	return "", nil
}

// library finds the project that the agent works in, and its folder there. The
// hook's own folder counts only when the payload names none that exists.
func (p payload) library() (*library.Library, string) {
	dirs := slices.DeleteFunc(append([]string{p.Dir}, p.WorkspaceRoots...), func(dir string) bool { return !files.Exists(dir) })
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	for _, dir := range dirs {
		if found, _ := library.Open(dir, source.Caller{OneShot: true}); found != nil {
			return found, dir
		}
	}
	return nil, ""
}

// projectFiles keeps the paths that are in the work tree, relative to its top.
// Guessed paths must also be files.
func projectFiles(root, dir string, paths []string, guessed bool) []string {
	var names []string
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
		file, inside := files.Within(root, path)
		if !inside { // root is a real path, and the host's may not be
			folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
			file, inside = files.Within(root, filepath.Join(folder, filepath.Base(path)))
		}
		if top, _, _ := strings.Cut(file, "/"); inside && top != host.PagesFolder && top != ".git" {
			names = append(names, file)
		}
	}
	return names
}
