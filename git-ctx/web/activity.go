package web

import (
	"context"
	"net/http"
	"time"

	"gitctx/plumbing/ops/activity"
	"gitctx/plumbing/page"
)

const (
	eventsPerScreen = 60
	pagesPerEvent   = 8
)

// event is a pull, or the commits of one push.
type event struct {
	activity.Event
	Named []page.Ref
}

func (e event) Unnamed() int { return e.Pages - len(e.Named) }

type activityData struct {
	Events []event
	Pager  pager
}

func (s *server) activity(r *http.Request) (view, error) {
	select {
	case s.activityRead <- struct{}{}:
	default:
	}
	// One beyond the screen shows whether there is more.
	events, err := activity.List(r.Context(), s.library.Home, skipOf(r.URL.Query())+eventsPerScreen+1)
	var d activityData
	events, d.Pager = screenOf(r.URL, eventsPerScreen, events)
	d.Pager.Total = 0
	for i, e := range events {
		if i > 0 && samePush(events[i-1], e) {
			d.Events[len(d.Events)-1].Pages += e.Pages
		} else {
			d.Events = append(d.Events, event{Event: e})
		}
		last := &d.Events[len(d.Events)-1]
		for _, path := range e.Paths[:min(len(e.Paths), pagesPerEvent-len(last.Named))] {
			if ref, err := page.ParsePath(path); err == nil {
				last.Named = append(last.Named, ref)
			}
		}
	}
	return view{template: "activity", Title: "Activity", Section: "activity", Data: d}, err
}

// samePush tells the commits of one push, which has one for each page.
func samePush(a, b activity.Event) bool {
	return a.Kind == activity.Push && b.Kind == activity.Push &&
		a.Email == b.Email && a.Client == b.Client && a.Message == b.Message && a.Time.Sub(b.Time) <= time.Second
}

// refreshActivity fetches now, and again, a minute later at the soonest, if someone
// has looked since. No view waits for it.
func (s *server) refreshActivity(ctx context.Context) {
	for {
		_ = activity.Fetch(ctx, s.library.Home) // offline, the view shows what was last fetched
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Minute):
		}
		select {
		case <-ctx.Done():
			return
		case <-s.activityRead:
		}
	}
}
