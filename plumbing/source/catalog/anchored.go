package catalog

import (
	"cmp"
	"context"
	"slices"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/cache"
)

// Loading all shelves would take most of the time of `stale`, and of the hook that
// runs after every file that an agent opens. So they keep an extract: the records
// with anchors, names of code or `supersedes`, and those that the latter may mean.
const extractFile = "catalog-anchored"

// Anchored gives the pages that have an anchor which passes the test.
func (c *Catalog) Anchored(ctx context.Context, test func(page.Anchor) bool) ([]Entry, error) {
	v, err := c.anchoredView(ctx)
	if err != nil {
		return nil, err
	}
	return v.entries(func(r *record) bool {
		for a := range r.anchors() {
			if test(a) {
				return true
			}
		}
		return false
	}), nil
}

// Namer is a page whose prose names some code.
type Namer struct {
	Entry
	Named    string
	Strength int
}

// Naming gives up to limit pages with a name of some strength: the strongest first,
// and among equals the page that names least, since it is most about that code.
func (c *Catalog) Naming(ctx context.Context, strength func(name string) int, limit int) ([]Namer, error) {
	v, err := c.anchoredView(ctx)
	if err != nil {
		return nil, err
	}
	type candidate struct {
		encoded, named  string
		strength, names int
	}
	var found []candidate
	for r := range v.pages() {
		best := candidate{encoded: r.encoded}
		for name := range r.named.items() {
			if s := strength(name); s > best.strength {
				best.named, best.strength = name, s
			}
			best.names++
		}
		if best.strength > 0 {
			found = append(found, best)
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Or(b.strength-a.strength, a.names-b.names) })
	var namers []Namer
	for _, f := range found[:min(len(found), limit)] {
		var r record
		r.decode(f.encoded)
		namers = append(namers, Namer{r.entry(v.successors()), f.named, f.strength})
	}
	return namers, nil
}

func (c *Catalog) anchoredView(ctx context.Context) (view, error) {
	digest, err := c.digest(ctx)
	if err != nil {
		return view{}, err
	}
	if v, ok := c.storedExtract(digest); ok {
		return v, nil
	}
	v, err := c.view(ctx)
	if err != nil {
		return v, err
	}
	var data []byte
	named := v.namedBySuccessors()
	for r := range v.pages() {
		if r.code != "" || r.named != "" || r.supersedes != "" || named != nil && named[page.Name(r.ref()).SlugKey()] != nil {
			r.blob, r.links, r.name, r.topic, r.sketch = "", "", "", "", ""
			data = r.encode(data)
		}
	}
	cache.WriteFile(c.at.CachePath(extractFile), v.digest+format, data)
	return v, nil
}

func (c *Catalog) storedExtract(digest string) (view, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.extract.digest != digest {
		if records, ok := cache.ReadFile(c.at.CachePath(extractFile), digest+format); ok {
			c.extract = newView(digest, shelf{records: records})
		}
	}
	return c.extract, c.extract.digest == digest
}
