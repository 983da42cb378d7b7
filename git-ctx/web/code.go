package web

import (
	"net/http"
	"strings"

	"gitctx/plumbing/ops/library"
)

const partsShown = 200

type codeData struct {
	Place     string
	Crumbs    []crumb
	Parts     []bar
	Bare      []library.Part // the parts that no page is anchored to
	MoreParts int
	Pages     []library.Page
	Stale     int
	Pager     pager
}

type crumb struct{ Name, Path string }

// bar is a part with the lengths of its bars, in hundredths of the longest.
type bar struct {
	library.Part
	FreshLength, StaleLength float64
}

func (s *server) code(r *http.Request) (view, error) {
	d := codeData{Place: strings.Trim(r.URL.Query().Get("path"), "/")}
	m, err := s.library.MapCode(r.Context(), d.Place)
	if err != nil {
		return view{}, err
	}
	if d.Place != "" {
		end := -1
		for name := range strings.SplitSeq(d.Place, "/") {
			end += 1 + len(name)
			d.Crumbs = append(d.Crumbs, crumb{name, d.Place[:end]})
		}
	}
	if len(m.Parts) > partsShown && !r.URL.Query().Has("parts") {
		m.Parts, d.MoreParts = m.Parts[:partsShown], len(m.Parts)-partsShown
	}
	longest := 0.0
	for _, part := range m.Parts {
		longest = max(longest, float64(part.Pages()))
	}
	for _, part := range m.Parts {
		if part.Pages() == 0 {
			d.Bare = append(d.Bare, part)
		} else {
			d.Parts = append(d.Parts, bar{part, 100 * float64(part.Fresh) / longest, 100 * float64(part.Stale) / longest})
		}
	}
	for _, p := range m.Pages {
		if p.Stale {
			d.Stale++
		}
	}
	d.Pages, d.Pager = screenOf(r.URL, rowsPerScreen, m.Pages)
	return view{template: "code", Title: strings.TrimSpace("Code " + d.Place), Section: "code", Data: d}, nil
}
