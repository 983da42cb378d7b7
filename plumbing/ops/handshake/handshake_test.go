package handshake_test

import (
	"testing"
	"time"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/handshake"
	"gitctx/plumbing/ops/teamsync"
	wb "gitctx/tests/workbench"
)

// talkedOver is a page, and the captured turn that led to it.
func talkedOver(t *testing.T) (*wb.Team, *wb.Clone, handshake.Request) {
	team := wb.NewTeam(t)
	ana := team.Join("ana")
	wb.Check(session.Buffers(ana.Home.PendingDir()).Record(t.Context(), "one", session.Exchange{Prompt: "Why a queue?", Replies: []string{"Polling is slow."}}))
	request := handshake.Request{Own: new(teamsync.Own), Seen: new(edit.Session)}
	request.Own.Add(ana.Home, ana.Write("queue", "We queue.\n").Ref)
	return team, ana, request
}

func TestPushPausesThenSendsThePageWithItsSource(t *testing.T) {
	team, ana, request := talkedOver(t)
	paused := wb.Must(handshake.Push(t.Context(), ana.Library, request))
	wb.Same(t, paused.Pause.Turns[0].User, "Why a queue?")
	wb.Same(t, team.Git("for-each-ref"), "")

	request.Done, request.Source = true, "talk"
	_, err := handshake.Push(t.Context(), ana.Library, request)
	wb.Refused(t, err, "talk")

	request.SourceBody = "We rejected polling.\n"
	wb.Same(t, wb.Must(handshake.Push(t.Context(), ana.Library, request)).Pushed.Count, "2")
	wb.Same(t, ana.Page("queue").Sources, "[talk]")
	wb.Same(t, team.Git("ls-tree", "-r", "--name-only", "refs/ctx/main"), "raw/sessions/talk.md\nwiki/concepts/queue.md")
	wb.Same(t, len(wb.Must(session.Buffers(ana.Home.PendingDir()).List(time.Time{}))), "0")
}

func TestSkippedPauseKeepsTheTurnsAndSendsOnlyItsOwnPages(t *testing.T) {
	team, ana, request := talkedOver(t)
	ana.Write("other", "Someone else's draft.\n")
	request.Skip = true
	outcome := wb.Must(handshake.Push(t.Context(), ana.Library, request))
	wb.Same(t, wb.Slugs(outcome.Batch.Unchosen), "other")
	wb.Same(t, team.Git("ls-tree", "-r", "--name-only", "refs/ctx/main"), "wiki/concepts/queue.md")
	wb.Same(t, len(wb.Must(session.Buffers(ana.Home.PendingDir()).Read("one")).Turns), "1")
}

func TestDryRunForetellsThePauseAndSendsNothing(t *testing.T) {
	team, ana, request := talkedOver(t)
	request.DryRun = true
	outcome := wb.Must(handshake.Push(t.Context(), ana.Library, request))
	wb.Same(t, []bool{outcome.Pause != nil, outcome.Pushed != nil}, "[true false]")
	wb.Same(t, team.Git("for-each-ref"), "")
}
