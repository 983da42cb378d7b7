package catalog

import (
	"context"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/cache"
)

// Loading all shelves would take most of the time of `stale`, and of the hook that
// runs after every file that an agent opens. So they keep an extract: the records
// with anchors or `supersedes`.
const extractFile = "catalog-anchored"

// Anchored gives the pages that have `code`.
func (c *Catalog) Anchored(ctx context.Context) ([]Entry, error) {
	return c.AnchoredWhere(ctx, func(page.Anchor) bool { return true })
}

// AnchoredWhere gives the pages that have an anchor which passes the test.
func (c *Catalog) AnchoredWhere(ctx context.Context, test func(page.Anchor) bool) ([]Entry, error) {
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
	if records, ok := cache.ReadFile(c.ws.CachePath(extractFile), digest+format); ok {
		return view{shelves: []shelf{{records: records}}}, nil
	}
	v, err := c.view(ctx)
	if err != nil {
		return v, err
	}
	var data []byte
	for r := range v.pages() {
		if r.code != "" || r.supersedes != "" {
			r.blob, r.links, r.name, r.topic, r.sketch = "", "", "", "", ""
			data = r.encode(data)
		}
	}
	cache.WriteFile(c.ws.CachePath(extractFile), v.digest+format, data)
	return v, nil
}
