package catalog

import (
	"context"
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/text/markdown"
)

// linksOf names the pages that p points to, in lower case: by slug, which stands
// for a page of any type, or by path for a relative link.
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
		targets[i] = strings.ToLower(target)
	}
	slices.Sort(targets)
	return listOf(slices.Compact(targets))
}

// linkNames are the two ways for a link to name a page.
func linkNames(ref page.Ref) (slug, file string) {
	return strings.ToLower(string(ref.Slug)), strings.ToLower(ref.Path())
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
	var found Neighbours
	var supersedes []string
	slug, file := linkNames(ref)
	successors := successors{}
	for r := range v.pages() {
		if r.ref() == ref {
			supersedes = slices.Collect(r.supersedes.items())
			continue
		}
		if strings.Contains(string(r.links), slug) && (r.links.has(slug) || r.links.has(file)) {
			found.Backlinks = append(found.Backlinks, r.ref())
		}
		successors.add(r.ref(), r.supersedes)
	}
	found.Successors = successors.of(ref, supersedes)
	return found, nil
}

// Backlinks gives the pages that link to ref.
func (c *Catalog) Backlinks(ctx context.Context, ref page.Ref) ([]page.Ref, error) {
	found, err := c.Neighbours(ctx, ref)
	return found.Backlinks, err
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
		slug, file := linkNames(r.ref())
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
