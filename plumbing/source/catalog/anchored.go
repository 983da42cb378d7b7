package catalog

import (
	"context"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/cache"
)

// Loading all shelves would take most of the time of `stale`, and of the hook that
// runs after every file that an agent opens. So they keep an extract: the records
// with anchors or `supersedes`, and those that the latter may mean.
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
		if r.code != "" || r.supersedes != "" || named != nil && named[page.Name(r.ref()).SlugKey()] != nil {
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
