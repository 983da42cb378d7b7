package web

import (
	"net/http"

	"gitctx/plumbing/ops/timeline"
)

const (
	stepsPerScreen = 20
	diffsPerScreen = 300 << 10 // bytes
)

type evolutionData struct {
	Masthead masthead
	Steps    []timeline.Step
	Pager    pager
}

func (s *server) evolution(r *http.Request) (view, error) {
	ref, err := refOf(r)
	if err != nil {
		return view{}, err
	}
	story, err := timeline.History(r.Context(), s.library.Home, timeline.Query{
		Name:   ref.Path(),
		Detail: timeline.Diffs, Skip: skipOf(r.URL.Query()), Limit: stepsPerScreen, Budget: diffsPerScreen,
	})
	shown := len(story.Steps)
	d := evolutionData{masthead{ref, "evolution"}, story.Steps, pagerOf(r.URL, stepsPerScreen, shown, story.Newer+shown+story.Older)}
	return view{template: "evolution", Title: "Evolution of " + string(ref.Slug), Section: "pages", Data: d}, err
}
