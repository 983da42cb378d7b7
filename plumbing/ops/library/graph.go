package library

import (
	"context"
	"maps"
	"slices"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/sys/lists"
)

// Graph is a part of the links between pages that is small enough to draw.
type Graph struct {
	Nodes []Node   // the most important first
	Edges [][2]int // indexes into Nodes; two pages that link to each other have one edge
	// Total counts the pages that would be drawn if there were no limit.
	Total int
}

// Node is a page and the number of pages that it is linked with, drawn or not.
type Node struct {
	page.Ref
	Degree int
}

// The edges that a graph may have for each node allowed.
const edgesPerNode = 5

// neighbours lists for each page those that it is linked with, in either direction.
type neighbours map[page.Ref][]page.Ref

func neighboursOf(links []catalog.Link) neighbours {
	near := neighbours{}
	for _, link := range links {
		near[link.From] = append(near[link.From], link.To)
		near[link.To] = append(near[link.To], link.From)
	}
	for ref, others := range near {
		near[ref] = page.Union(others)
	}
	return near
}

func (near neighbours) mostLinkedFirst(refs []page.Ref) []page.Ref {
	refs = slices.Clone(refs)
	slices.SortFunc(refs, func(a, b page.Ref) int {
		if more := len(near[b]) - len(near[a]); more != 0 {
			return more
		}
		return a.Compare(b)
	})
	return refs
}

// Hubs is the graph of the most linked pages, each with some of its neighbours:
// in a large library the hubs alone would seldom touch.
func Hubs(links []catalog.Link, limit int) Graph {
	const companions = 8
	near := neighboursOf(links)
	var picked []page.Ref
	all := slices.Collect(maps.Keys(near))
	seen := map[page.Ref]bool{}
	for _, hub := range near.mostLinkedFirst(all) {
		if len(picked) >= limit {
			break
		}
		others := near.mostLinkedFirst(near[hub])
		for _, ref := range append([]page.Ref{hub}, others[:min(len(others), companions)]...) {
			if !seen[ref] && len(picked) < limit {
				seen[ref] = true
				picked = append(picked, ref)
			}
		}
	}
	return near.graph(near.mostLinkedFirst(picked), len(all), limit)
}

// Around is the graph of the pages within two links of centre, the nearest first.
// It does not lead on through a table of contents, whose pages have little in common.
func Around(links []catalog.Link, centre page.Ref, limit int) Graph {
	const tableOfContents = 25 // links
	near := neighboursOf(links)
	reached := []page.Ref{centre}
	seen := map[page.Ref]bool{centre: true}
	for ring, distance := reached, 0; distance < 2; distance++ {
		var next []page.Ref
		for _, from := range ring {
			if from != centre && len(near[from]) > tableOfContents {
				continue
			}
			for _, ref := range near[from] {
				if !seen[ref] {
					seen[ref] = true
					next = append(next, ref)
				}
			}
		}
		ring = near.mostLinkedFirst(next)
		reached = append(reached, ring...)
	}
	return near.graph(reached[:min(len(reached), limit)], len(reached), limit)
}

func (near neighbours) graph(refs []page.Ref, total, limit int) Graph {
	g := Graph{Total: total}
	index := map[page.Ref]int{}
	for i, ref := range refs {
		index[ref] = i
		g.Nodes = append(g.Nodes, Node{ref, len(near[ref])})
	}
	earlier := make([][]int, len(refs))
	for i, ref := range refs {
		for _, other := range near[ref] {
			if j, drawn := index[other]; drawn && j < i {
				earlier[i] = append(earlier[i], j)
			}
		}
		slices.Sort(earlier[i])
	}
	// Each node gets its first edge before any gets its second, so a cut strands none.
	for round := range refs {
		for i := range refs {
			if round < len(earlier[i]) && len(g.Edges) < limit*edgesPerNode {
				g.Edges = append(g.Edges, [2]int{earlier[i][round], i})
			}
		}
	}
	return g
}

// Links gives the links between pages; with a tag, those of the pages that have it.
func (l *Library) Links(ctx context.Context, tag string) ([]catalog.Link, error) {
	links, err := l.Home.Catalog.Links(ctx)
	if err != nil || tag == "" {
		return links, err
	}
	tagged, err := l.Home.Catalog.List(ctx, Filter{Tag: tag})
	has := lists.Set(lists.Map(tagged, func(e Entry) page.Ref { return e.Ref }))
	return slices.DeleteFunc(links, func(link catalog.Link) bool { return !has[link.From] && !has[link.To] }), err
}
