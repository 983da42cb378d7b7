package library

import (
	"fmt"
	"testing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
)

func ref(n int) page.Ref { return page.Ref{Type: page.Concept, Slug: page.Slug(fmt.Sprint("p", n))} }

func link(from, to int) catalog.Link { return catalog.Link{From: ref(from), To: ref(to)} }

func TestAroundReachesTwoLinksEitherWay(t *testing.T) {
	g := Around([]catalog.Link{link(0, 1), link(1, 0), link(2, 1), link(2, 3), link(8, 9)}, ref(0), 10)
	want := Graph{Nodes: []Node{{ref(0), 1}, {ref(1), 2}, {ref(2), 2}}, Edges: [][2]int{{0, 1}, {1, 2}}, Total: 3}
	if fmt.Sprint(g) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", g, want)
	}
}

func TestHubsIsBoundedAndStrandsNoPage(t *testing.T) {
	var star, dense []catalog.Link
	for i := 1; i < 5000; i++ {
		star = append(star, link(i, i%20+5000))
	}
	for i := range 100 {
		for j := range i {
			dense = append(dense, link(i, j))
		}
	}
	for name, links := range map[string][]catalog.Link{"stars": star, "dense": dense} {
		g := Hubs(links, 45)
		if len(g.Nodes) != 45 || len(g.Edges) > 45*edgesPerNode {
			t.Errorf("%s: %d nodes and %d edges", name, len(g.Nodes), len(g.Edges))
		}
		linked := map[int]bool{}
		for _, edge := range g.Edges {
			linked[edge[0]], linked[edge[1]] = true, true
		}
		if len(linked) != len(g.Nodes) {
			t.Errorf("%s: only %d of %d nodes have an edge", name, len(linked), len(g.Nodes))
		}
	}
}
