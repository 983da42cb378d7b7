package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/recall"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/files"
)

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
	c := call{payload: p, event: sender.read(p), library: l, at: recall.Site{Host: l.Host, Dir: dir}, session: session.NewSessionID(p.Session)}
	if c.moment == toolPending || c.moment == toolUsed {
		c.cues = p.toolCues(c.at, c.event)
	}
	err = c.record(ctx)
	if recall.Enabled(l) {
		ctx, cancel := context.WithTimeout(ctx, recall.Patience)
		defer cancel()
		recalled, recallErr := c.recall(ctx)
		reply, err = sender.answer(p, recalled), errors.Join(err, recallErr)
	}
	return
}

// call is one run of a hook in a project.
type call struct {
	payload payload
	event
	library *library.Library
	at      recall.Site
	session session.SessionID
	cues    []recall.Cue // of its tool
}

func (c call) record(ctx context.Context) error {
	buffers := session.Buffers(c.library.Home.PendingDir())
	switch c.moment {
	case promptSubmitted:
		return buffers.NotePrompt(ctx, c.session, c.Key, c.Prompt, c.turnSoFar)
	case toolUsed:
		var paths []string
		for _, cue := range c.cues {
			paths = append(paths, cue.Paths()...)
		}
		return buffers.NoteTool(ctx, c.session, c.payload.Tool, paths)
	case subagentEnded:
		return buffers.RecordAside(ctx, c.session, c.Exchange)
	case turnBroken:
		return buffers.RecordOpen(ctx, c.session, c.turnSoFar)
	case turnEnded:
		return buffers.Record(ctx, c.session, c.inProject(c.Exchange))
	}
	return nil
}

func (c call) turnSoFar() session.Exchange {
	if c.transcript == nil {
		return session.Exchange{}
	}
	turn := c.transcript(c.payload.Transcript)
	return c.inProject(session.Exchange{Prompt: turn.Prompt, Replies: turn.Replies, Tools: turn.Tools, Files: turn.Files})
}

// inProject keeps the files that are in the work tree, named from its top.
func (c call) inProject(e session.Exchange) session.Exchange {
	const mostPaths = 100
	paths := slices.Compact(e.Files)
	e.Files = nil
	for _, path := range paths[:min(len(paths), mostPaths)] {
		if name, inside := c.library.Host.CodePath(c.at.Dir, path); inside {
			e.Files = append(e.Files, name)
		}
	}
	return e
}

func (c call) recall(ctx context.Context) (string, error) {
	l, p := c.library, c.payload
	agent := recall.Agent{Library: l, Session: string(c.session), Subagent: p.Subagent, Deaf: c.deaf}
	if c.hidesSubagents {
		agent = agent.AtWork()
	}
	if c.emptied {
		agent.Forget(l.Host)
	}
	var given recall.Given
	var err error
	switch {
	case c.moment == sessionStarted:
		start, err := agent.Starts(ctx)
		return recall.Given{Moment: recall.Starting}.Log(l, report.SessionStart(start)), err
	case c.moment == promptSubmitted:
		var attached []string
		for _, file := range p.Attachments {
			attached = append(attached, file.Path)
		}
		given, err = agent.Prompted(ctx, c.at.Task(recall.Prompted, c.Prompt, attached...))
	case c.moment == toolPending && p.delegates():
		given, err = agent.Delegates(ctx, c.at.Task(recall.Delegating, p.task()), p.ToolInput.SubagentType, c.hidesSubagents)
	case c.moment == subagentStarted:
		given, err = agent.TakesTask(ctx, p.SubagentType)
	case c.moment == subagentEnded && c.hidesSubagents:
		agent.EndsTask()
	case c.moment == toolUsed && p.opensPage():
		agent.Knows(ctx, p.ToolInput.Slug)
	case c.moment == toolPending || c.moment == toolUsed:
		given, err = agent.Works(ctx, c.cues...)
	}
	return given.Log(l, report.Recall(given)), err
}

// library finds the project that the agent works in, and its folder there. The
// hook's own folder counts only when the payload names none that exists.
func (p payload) library() (*library.Library, string) {
	dirs := slices.DeleteFunc(append([]string{p.Dir}, p.WorkspaceRoots...), func(dir string) bool { return !files.Exists(dir) })
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	for _, dir := range dirs {
		if found := library.OpenForHook(dir, "agent hook"); found != nil {
			return found, dir
		}
	}
	return nil, ""
}
