package catalog

import (
	"context"
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/text/markdown"
)

// linksOf gives the keys of the names by which p points to other pages.
func linksOf(p *page.Page) list {
	targets := slices.Concat(p.Related, p.Sources)
	for _, link := range markdown.Links(p.Body) {
		if link.Wiki {
			targets = append(targets, page.LinkedSlug(link))
		} else if to, ok := p.Follow(link); ok {
			targets = append(targets, to.Path())
		}
	}
	for i, target := range targets {
		targets[i] = page.NameOf(target).Key()
	}
	slices.Sort(targets)
	return listOf(slices.Compact(targets))
}

// Neighbours are the pages that point to one page.
type Neighbours struct {
	// Backlinks name it in `related`, `sources`, a [[slug]] or a relative link.
	Backlinks []page.Ref
	// Successors name it in `supersedes`.
	Successors []page.Ref
}

// Neighbours looks for the pages that point to ref, which need not exist.
func (c *Catalog) Neighbours(ctx context.Context, ref page.Ref) (Neighbours, error) {
	v, err := c.view(ctx)
	if err != nil {
		return Neighbours{}, err
	}
	found := Neighbours{Successors: v.successors()[ref]}
	slug, file := ref.Keys()
	for r := range v.pages() {
		if strings.Contains(string(r.links), slug) && (r.links.has(slug) || r.links.has(file)) && r.ref() != ref {
			found.Backlinks = append(found.Backlinks, r.ref())
		}
	}
	return found, nil
}

// Link joins two readable pages.
type Link struct{ From, To page.Ref }

// Links gives every link between pages, once, in the order of From.
func (c *Catalog) Links(ctx context.Context) ([]Link, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	named := map[string][]page.Ref{}
	for r := range v.pages() {
		slug, file := r.ref().Keys()
		named[slug], named[file] = append(named[slug], r.ref()), append(named[file], r.ref())
	}
	var links []Link
	var targets []page.Ref
	for r := range v.pages() {
		targets = targets[:0]
		for name := range r.links.items() {
			targets = append(targets, named[name]...)
		}
		slices.SortFunc(targets, page.Ref.Compare)
		for _, to := range slices.Compact(targets) {
			if to != r.ref() {
				links = append(links, Link{r.ref(), to})
			}
		}
	}
	return links, nil
}
