package catalog

import (
	"context"
	"slices"

	"gitctx/plumbing/page"
)

// Duplicate is a page with nearly the same body as one that is listed before it.
type Duplicate struct{ Page, Of page.Ref }

// Duplicates looks through all pages in linear time: a page is compared only
// with the last few that have a whole band of its sketch in common. Retired
// pages are left out, and a source is compared with sources only.
func (c *Catalog) Duplicates(ctx context.Context) ([]Duplicate, error) {
	const bandBytes, rivals, alike = 6, 4, 0.75
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	type band struct {
		at     int
		slots  hashes
		source bool
	}
	type sketched struct {
		ref    page.Ref
		sketch hashes
	}
	buckets := map[band][]*sketched{}
	var found []Duplicate
	for r := range v.pages() {
		if len(v.successors()[r.ref()]) > 0 {
			continue
		}
		mine := &sketched{r.ref(), r.sketch}
		for at := 0; at < len(r.sketch); at += bandBytes {
			key := band{at, r.sketch[at : at+bandBytes], mine.ref.Type == page.Source}
			bucket := buckets[key]
			if i := slices.IndexFunc(bucket, func(s *sketched) bool { return agreement(s.sketch, r.sketch) >= alike }); i >= 0 {
				found = append(found, Duplicate{mine.ref, bucket[i].ref})
				break
			}
			buckets[key] = append(bucket[max(0, len(bucket)-rivals+1):], mine)
		}
	}
	return found, nil
}
