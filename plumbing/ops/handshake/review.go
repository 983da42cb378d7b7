package handshake

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/fault"
)

// Review gives a session's turns outside a push: those from number from to
// number to, where 0 leaves that end open. Without a name it takes the session
// that paused last, else the host's hint, else the one written last. The result
// is nil when nothing was captured.
func Review(ctx context.Context, p *source.Source, caller Session, from, to int) (*Choice, error) {
	buffers := session.Buffers(p.PendingDir())
	err := buffers.RecordAllOpen(ctx, time.Now().Add(-liveFor))
	all, listErr := buffers.List(time.Time{})
	if err = cmp.Or(err, listErr); err != nil {
		return nil, err
	}
	if caller.Named != "" && !buffers.Knows(caller.Named) {
		return nil, fault.New(fault.Failed, "leave session_id out", "no session %q was captured", caller.Named)
	}
	var pausedAt time.Time
	for _, candidate := range all {
		if shown := loadShown(shownPath(p, candidate.ID)); shown != nil && shown.Time.After(pausedAt) && time.Since(shown.Time) < liveFor {
			caller.Hinted, pausedAt = candidate.ID, shown.Time
		}
	}
	choice, err := choose(buffers, all, caller, nil)
	if choice == nil {
		return nil, err
	}
	first, last := choice.Turns[0].Number, choice.Turns[len(choice.Turns)-1].Number
	choice.Turns = slices.DeleteFunc(choice.Turns, func(t session.Turn) bool { return t.Number < from || to > 0 && t.Number > to })
	if len(choice.Turns) == 0 {
		return nil, fault.New(fault.Usage, "choose from and to within that range", "session %s holds turns %d to %d", choice.ID, first, last)
	}
	if from > 0 || to > 0 {
		return choice, nil
	}
	return choice, remember(p, choice.ID, last, nil, "")
}
