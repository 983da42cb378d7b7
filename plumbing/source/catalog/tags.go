package catalog

import (
	"cmp"
	"context"
	"slices"
)

// TagCount is a tag and the number of pages that have it.
type TagCount struct {
	Tag   string `json:"tag"`
	Pages int    `json:"pages"`
}

// Tags gives every tag, the most used first.
func (c *Catalog) Tags(ctx context.Context) ([]TagCount, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	pages := map[string]int{}
	for r := range v.pages() {
		for tag := range r.tags.items() {
			pages[tag]++
		}
	}
	counts := make([]TagCount, 0, len(pages))
	for tag, count := range pages {
		counts = append(counts, TagCount{tag, count})
	}
	slices.SortFunc(counts, func(a, b TagCount) int { return cmp.Or(b.Pages-a.Pages, cmp.Compare(a.Tag, b.Tag)) })
	return counts, nil
}
