package distill

import (
	"slices"
	"time"

	"gitctx/plumbing/capture"
	"gitctx/plumbing/fault"
	"gitctx/plumbing/project"
)

// Review gives a session's turns outside a push: those from number from to
// number to, where 0 leaves that end open. Without a name it takes the session
// that paused last, else the host's hint, else the one written last. The result
// is nil when nothing was captured.
func Review(p *project.Project, session Session, from, to int) (*Choice, error) {
	buffers := capture.Buffers(p.PendingDir())
	all, err := buffers.List(time.Time{})
	if err != nil {
		return nil, err
	}
	if session.Named != "" && !buffers.Knows(session.Named) {
		return nil, fault.New(fault.Failed, "leave session_id out", "no session %q was captured", session.Named)
	}
	var pausedAt time.Time
	for _, candidate := range all {
		if shown := loadShown(shownPath(p, candidate.ID)); shown != nil && shown.Time.After(pausedAt) && time.Since(shown.Time) < liveFor {
			session.Hinted, pausedAt = candidate.ID, shown.Time
		}
	}
	choice, err := choose(buffers, all, session, nil)
	if choice == nil {
		return nil, err
	}
	first, last := choice.Turns[0].Number, choice.Turns[len(choice.Turns)-1].Number
	choice.Turns = slices.DeleteFunc(choice.Turns, func(t capture.Turn) bool { return t.Number < from || to > 0 && t.Number > to })
	if len(choice.Turns) == 0 {
		return nil, fault.New(fault.Usage, "choose from and to within that range", "session %s holds turns %d to %d", choice.ID, first, last)
	}
	if from > 0 || to > 0 {
		return choice, nil
	}
	return choice, remember(p, choice.ID, last, nil, "")
}
