package web

import (
	"math"
	"net/http"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
)

// More dots than these tell a reader nothing, and any page is one click from being the centre.
const (
	hubsDrawn       = 250
	neighboursDrawn = 80
)

type graphData struct {
	Masthead      *masthead // nil for the whole library
	Tag           string
	Tags          []library.TagCount
	Types         []page.Type
	Width, Height int
	Dots          []dot
	Lines         []line
	Total         int
}

type dot struct {
	library.Node
	point
	Radius, LabelY float64
}

type line struct {
	From, To   int
	Start, End point
}

func (s *server) graph(r *http.Request) (view, error) {
	const tagsOffered = 12
	tag := r.URL.Query().Get("tag")
	links, err := s.library.Links(r.Context(), tag)
	if err != nil {
		return view{}, err
	}
	d := draw(library.Hubs(links, hubsDrawn))
	tags, err := s.library.Tags(r.Context())
	d.Tag, d.Tags = tag, tags[:min(len(tags), tagsOffered)]
	return view{template: "graph", Title: "Graph", Section: "graph", Data: d}, err
}

func (s *server) pageGraph(r *http.Request) (view, error) {
	ref, err := refOf(r)
	if err != nil {
		return view{}, err
	}
	links, err := s.library.Links(r.Context(), "")
	d := draw(library.Around(links, ref, neighboursDrawn))
	d.Masthead = &masthead{ref, "graph"}
	return view{template: "graph", Title: "Links of " + string(ref.Slug), Section: "graph", Data: d}, err
}

func draw(g library.Graph) graphData {
	d := graphData{Types: page.Types[:], Width: canvasWidth, Height: canvasHeight, Total: g.Total}
	at := layOut(len(g.Nodes), g.Edges)
	mostLinks := 10 // so that a small graph has no large dots
	for _, node := range g.Nodes {
		mostLinks = max(mostLinks, node.Degree)
	}
	for i, node := range g.Nodes {
		radius := math.Round(4 + 11*math.Sqrt(float64(node.Degree)/float64(mostLinks)))
		d.Dots = append(d.Dots, dot{node, at[i], radius, at[i].Y - radius - 4})
	}
	for _, e := range g.Edges {
		d.Lines = append(d.Lines, line{e[0], e[1], at[e[0]], at[e[1]]})
	}
	return d
}
