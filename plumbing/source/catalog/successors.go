package catalog

import (
	"context"
	"slices"

	"gitctx/plumbing/page"
)

// successors maps a page to those that retire it.
type successors map[page.Ref][]page.Ref

// succession follows every `supersedes`. A claim that is part of a cycle retires nothing.
func (v view) succession() (retired successors, cycles []Link) {
	var claims []Link
	named := v.namedBySuccessors()
	for r := range v.pages() {
		for name := range r.supersedes.items() {
			wanted := page.NameOf(name)
			if old, ok := wanted.Pick(named[wanted.SlugKey()], r.ref(), r.ref().Type); ok {
				claims = append(claims, Link{r.ref(), old})
			}
		}
	}
	retired, ring := successors{}, ringsOf(claims)
	for _, claim := range slices.Compact(claims) {
		if ring[claim.From] == ring[claim.To] {
			cycles = append(cycles, claim)
		} else {
			retired[claim.To] = append(retired[claim.To], claim.From)
		}
	}
	return retired, cycles
}

// namedBySuccessors gives the pages whose slug is in a `supersedes`, by its key.
func (v view) namedBySuccessors() map[string][]page.Ref {
	named := map[string][]page.Ref{}
	for r := range v.pages() {
		for name := range r.supersedes.items() {
			named[page.NameOf(name).SlugKey()] = nil
		}
	}
	if len(named) == 0 {
		return nil
	}
	for r := range v.pages() {
		key := page.Name(r.ref()).SlugKey()
		if refs, ok := named[key]; ok {
			named[key] = append(refs, r.ref())
		}
	}
	return named
}

// ringsOf gives the same value to pages that lead to each other (Kosaraju's algorithm).
func ringsOf(links []Link) map[page.Ref]page.Ref {
	forward, backward := map[page.Ref][]page.Ref{}, map[page.Ref][]page.Ref{}
	for _, l := range links {
		forward[l.From], backward[l.To] = append(forward[l.From], l.To), append(backward[l.To], l.From)
	}
	var finished []page.Ref
	var walk func(edges map[page.Ref][]page.Ref, from, root page.Ref, reached map[page.Ref]page.Ref)
	walk = func(edges map[page.Ref][]page.Ref, from, root page.Ref, reached map[page.Ref]page.Ref) {
		if _, seen := reached[from]; !seen {
			reached[from] = root
			for _, next := range edges[from] {
				walk(edges, next, root, reached)
			}
			finished = append(finished, from)
		}
	}
	ordered, rings := map[page.Ref]page.Ref{}, map[page.Ref]page.Ref{}
	for _, l := range links {
		walk(forward, l.From, l.From, ordered)
	}
	for _, ref := range slices.Backward(finished) {
		walk(backward, ref, ref, rings)
	}
	return rings
}

// Cycles gives each `supersedes` that leads back to its own page.
func (c *Catalog) Cycles(ctx context.Context) ([]Link, error) {
	v, err := c.anchoredView(ctx)
	_, cycles := v.succession()
	return cycles, err
}
