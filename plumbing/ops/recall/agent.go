package recall

import (
	"context"
	"time"

	"gitctx/plumbing/ops/library"
)

// Patience is how long an agent is kept waiting for text that it can do without.
const Patience = 2 * time.Second

// Agent is a listener in a project. Its methods are the moments of a session.
type Agent struct {
	Library *library.Library
	Listener
	// Deaf means that its host takes no text at this moment.
	Deaf bool
}

// Enabled is false when this clone or the team has set `recall = false`. The clone has the last word.
func Enabled(l *library.Library) bool {
	if config, _ := l.Home.CurrentConfig(); config.Recall != nil {
		return *config.Recall
	}
	team, _ := l.Host.Team()
	return team.Recall == nil || *team.Recall
}

// Prompted gives the pages about a prompt. For a deaf agent they wait for [Agent.Works] or [Overdue].
func (a Agent) Prompted(ctx context.Context, prompt Cue) (Given, error) {
	a.queue().drop(a.Session)
	if a.Deaf {
		return Given{}, a.queue().add(waiting{Session: a.Session, Cue: prompt})
	}
	return a.give(ctx, prompt)
}

// Works gives the pages about what a tool does, after those of a prompt that still waits.
func (a Agent) Works(ctx context.Context, cues ...Cue) (Given, error) {
	if a.Deaf {
		return Given{}, nil
	}
	if prompt, found := a.queue().take(a.awaited(Prompted, "")); found {
		cues = append([]Cue{prompt.Cue}, cues...)
	}
	return a.give(ctx, cues...)
}

// Overdue gives the pages of a prompt that still waits, for the result of one of our
// own tools. Those do not say which session calls them.
func Overdue(ctx context.Context, l *library.Library) (Given, error) {
	a := Agent{Library: l}
	prompt, found := a.queue().take(func(w waiting) bool { return w.Cue.Moment == Prompted })
	if !found {
		return Given{}, nil
	}
	a.Session = prompt.Session
	return a.give(ctx, prompt.Cue)
}

// Delegates keeps a task for [Agent.TakesTask]. Where the host tells of no subagent's start,
// pass now: the pages are given at once, to be added to the task.
func (a Agent) Delegates(ctx context.Context, task Cue, kind string, now bool) (Given, error) {
	if err := a.queue().add(waiting{Session: a.Session, Kind: kind, Cue: task}); err != nil || !now {
		return Given{}, err
	}
	own, _ := a.queue().first(func(w waiting) bool { return w.Session == a.Session && w.Cue.Text == task.Text })
	a.Subagent = own.path
	return a.give(ctx, task)
}

// TakesTask gives a subagent the pages about its task. Hosts do not say which
// task that is, but start subagents in the order that they were asked for.
func (a Agent) TakesTask(ctx context.Context, kind string) (Given, error) {
	task, found := a.queue().take(a.awaited(Delegating, kind))
	if !found {
		task, _ = a.queue().take(a.awaited(Delegating, ""))
	}
	return a.give(ctx, task.Cue)
}

// AtWork is for a host that does not mark its subagents' tools: while a task is out, they are taken for that one's.
func (a Agent) AtWork() Agent {
	task, _ := a.queue().first(a.awaited(Delegating, ""))
	a.Subagent = task.path
	return a
}

// EndsTask undoes [Agent.AtWork].
func (a Agent) EndsTask() { a.queue().take(a.awaited(Delegating, "")) }

// Knows notes that the agent has read or written a page itself.
func (a Agent) Knows(ctx context.Context, name string) {
	if entry, err := a.Library.Entry(ctx, name); err == nil {
		a.memory(a.Library.Host).claimPage(entry)
	}
}

func (a Agent) queue() queue { return queue(a.Library.Host.CachePath("recall-waiting")) }

func (a Agent) awaited(moment Moment, kind string) func(waiting) bool {
	return func(w waiting) bool {
		return w.Session == a.Session && w.Cue.Moment == moment && (kind == "" || w.Kind == kind)
	}
}
