package web

import (
	"net/http"

	"gitctx/plumbing/page"
	"gitctx/plumbing/timeline"
)

const (
	eventsPerScreen = 40
	pagesPerEvent   = 8
)

type event struct {
	timeline.Commit
	Pages     []page.Ref
	MorePages int
}

type activityData struct {
	Events []event
	Pager  pager
}

func (s *server) activity(r *http.Request) (view, error) {
	// One beyond the screen shows whether there is more.
	entries, err := timeline.Log(r.Context(), s.Project, "", skipOf(r.URL.Query())+eventsPerScreen+1)
	var d activityData
	entries, d.Pager = screenOf(r.URL, eventsPerScreen, entries)
	d.Pager.Total = 0
	for _, entry := range entries {
		e := event{Commit: entry.Commit, MorePages: max(len(entry.Paths)-pagesPerEvent, 0)}
		for _, path := range entry.Paths[:len(entry.Paths)-e.MorePages] {
			if ref, err := page.ParsePath(path); err == nil {
				e.Pages = append(e.Pages, ref)
			}
		}
		d.Events = append(d.Events, e)
	}
	return view{template: "activity", Title: "Activity", Section: "activity", Data: d}, err
}
