package catalog

import (
	"context"
	"iter"
	"strconv"
	"strings"
	"time"

	"gitctx/plumbing/page"
)

// Standing is what makes a page matter, apart from its content. It costs no
// allocation, so that every page can be weighed and only a few made into entries.
type Standing struct {
	page.Ref
	Updated    time.Time
	Arrived    time.Time // when this version was written or pulled here
	Links      int       // to it
	Superseded bool

	encoded string
}

// Entry gives the page's entry, without its successors.
func (s *Standing) Entry() Entry { return s.record().entry(nil) }

// Anchors yields the page's `code`.
func (s *Standing) Anchors() iter.Seq[page.Anchor] { return s.record().anchors() }

func (s *Standing) record() *record {
	var r record
	r.decode(s.encoded)
	return &r
}

// Survey gives the standing of each readable page, and the indexes of those that have anchors.
func (c *Catalog) Survey(ctx context.Context) (all []Standing, anchored []int, err error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, nil, err
	}
	count := len(v.shelves) * meanRunLength * 9 / 8
	all = make([]Standing, 0, count)
	inbound := make(map[string]int, count)
	linkedByPath := false
	for r := range v.pages() {
		for name := range r.links.items() {
			inbound[name]++
			linkedByPath = linkedByPath || strings.Contains(name, "/")
		}
		if r.code != "" {
			anchored = append(anchored, len(all))
		}
		saved, _ := strconv.ParseInt(r.saved, 36, 64) // we wrote it
		all = append(all, Standing{Ref: r.ref(), Updated: r.updatedTime(), Arrived: time.Unix(0, saved), encoded: r.encoded})
	}
	for i := range all {
		s := &all[i]
		if s.Links = inbound[page.Name(s.Ref).SlugKey()]; linkedByPath {
			s.Links += inbound[page.Name(s.Ref).Key()]
		}
		s.Superseded = len(v.successors()[s.Ref]) > 0
	}
	return all, anchored, nil
}
