package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/text/invisible"
	"gitctx/plumbing/text/search"
)

// DefaultHits is the limit of a query that has none.
const DefaultHits = 10

// refined is how many of the best pages are read, to be ranked by their text.
const refined = 30

const maxQuery = 64 << 10

// Query is a search. Its text is plain: nothing in it is syntax.
type Query struct {
	Text string
	Filter
	Limit int // 0 for [DefaultHits]
	// Unfinished says that the last word is still being typed.
	Unfinished bool
}

// Hits is the most hits that the query gets.
func (q Query) Hits() int { return cmp.Or(max(q.Limit, 0), DefaultHits) }

// Hit is a page that matches, and where it matches best.
type Hit struct {
	Entry
	// Score orders the hits of one query.
	Score   float64
	Section string
	Snippet string
}

type candidate struct {
	id    search.ID
	ref   page.Ref
	score float64
	page  *page.Page
}

// Search gives the best pages first. The first search after many files changed
// indexes them, and any other search waits for it.
func (c *Catalog) Search(ctx context.Context, q Query) ([]Hit, error) {
	if len(q.Text) > maxQuery {
		return nil, fault.New(fault.Usage, "search for a few words, or a question", "the query is over the limit of %d KiB", maxQuery>>10)
	}
	if strings.TrimSpace(q.Text) == "" && q.Filter != (Filter{}) {
		return c.latest(ctx, q)
	}
	limit := q.Hits()
	var (
		ranking    *search.Ranking
		candidates []candidate
	)
	err := c.withIndex(ctx, func(x *index) (err error) {
		if ranking, err = search.Rank(x, invisible.Remove(q.Text), q.Unfinished); err != nil {
			return err
		}
		candidates, err = x.best(ranking.Scores, q.Filter, max(limit, refined))
		return err
	})
	if err != nil {
		return nil, err
	}
	extract, err := c.anchoredView(ctx)
	if err != nil {
		return nil, err
	}
	for i := range candidates[:min(len(candidates), refined)] {
		found, err := c.load(candidates[i].ref)
		if err != nil {
			return nil, err
		}
		if candidates[i].page = found.page; found.page != nil {
			candidates[i].score += ranking.Refine(TextOf(found.page))
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })

	list := hitList{catalog: c, filter: q.Filter, ranking: ranking, successors: extract.successors(), limit: limit, hits: []Hit{}, seen: map[page.Ref]bool{}}
	for _, next := range candidates {
		if err := list.add(next.ref, next.page, next.score); err != nil {
			return nil, err
		}
	}
	return list.hits, nil
}

func (c *Catalog) latest(ctx context.Context, q Query) ([]Hit, error) {
	entries, err := c.List(ctx, q.Filter)
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(min(len(a.SupersededBy), 1)-min(len(b.SupersededBy), 1), page.NewestFirst(a.Updated, b.Updated))
	})
	hits := make([]Hit, min(len(entries), q.Hits()))
	for i := range hits {
		hits[i].Entry = entries[i]
	}
	return hits, err
}

// best gives the pages with the highest scores. Ties go by name and never by
// id, so that an answer does not depend on the order of indexing.
func (x *index) best(scores map[search.ID]float64, filter Filter, count int) ([]candidate, error) {
	ids, err := x.passing(scores, filter)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	values := make([]float64, len(ids))
	for i, id := range ids {
		values[i] = scores[search.ID(id)]
	}
	slices.Sort(values)
	lowest := values[max(len(values)-count, 0)]
	ids = slices.DeleteFunc(ids, func(id int64) bool { return scores[search.ID(id)] < lowest })

	var candidates []candidate
	var id int64
	var place string
	err = x.each("SELECT id, place FROM pages WHERE id IN (SELECT value FROM json_each(?))", []any{jsonArray(ids)}, []any{&id, &place}, func() error {
		ref, err := refAt(place)
		candidates = append(candidates, candidate{id: search.ID(id), ref: ref, score: scores[search.ID(id)]})
		return err
	})
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), a.ref.Compare(b.ref)) })
	return candidates[:min(len(candidates), count)], err
}

func (x *index) passing(scores map[search.ID]float64, filter Filter) (ids []int64, err error) {
	keep := func(id search.ID) {
		if filter.Type == "" || typeOf(id) == filter.Type {
			ids = append(ids, int64(id))
		}
	}
	if filter.Tag == "" {
		for id := range scores {
			keep(id)
		}
		return ids, nil
	}
	key := search.TagKey(filter.tag())
	err = x.Lookup(key, key, func(_ string, tagged []search.ID) {
		for _, id := range tagged {
			if _, matches := scores[id]; matches {
				keep(id)
			}
		}
	})
	return ids, err
}

// hitList takes pages in order of score, and puts each one's successors above it.
type hitList struct {
	catalog    *Catalog
	filter     Filter
	ranking    *search.Ranking
	successors successors
	limit      int

	hits []Hit
	seen map[page.Ref]bool
}

func (l *hitList) add(ref page.Ref, p *page.Page, score float64) error {
	if l.seen[ref] || len(l.hits) == l.limit {
		return nil
	}
	l.seen[ref] = true
	if p == nil {
		found, err := l.catalog.load(ref)
		if p = found.page; p == nil {
			return err
		}
	}
	r := describe(p)
	hit := Hit{Entry: r.entry(l.successors), Score: score}
	for _, next := range hit.SupersededBy {
		if err := l.add(next, nil, score); err != nil {
			return err
		}
	}
	if len(l.hits) < l.limit && l.filter.keeper()(r) {
		hit.Section, hit.Snippet = l.ranking.Excerpt(p.Body)
		l.hits = append(l.hits, hit)
	}
	return nil
}

// TextOf is a page as search takes it. The rest of the frontmatter that is worth finding
// is its anchors, and the keys that an import brought, such as a title, an id or aliases.
func TextOf(p *page.Page) *search.Text {
	text := &search.Text{Name: string(p.Slug), Summary: p.Summary, Abstract: p.Abstract(), Body: p.Body, Tags: p.Tags}
	for _, anchor := range p.Code {
		text.Metadata = append(text.Metadata, anchor.Ref)
	}
	for _, field := range p.Extra {
		if !field.IsComment() {
			text.Metadata = append(text.Metadata, field.YAML)
		}
	}
	return text
}

// Entry describes one page from its file, with no look at the others but for their `supersedes`.
func (c *Catalog) Entry(ctx context.Context, ref page.Ref) (Entry, error) {
	extract, err := c.anchoredView(ctx)
	if err != nil {
		return Entry{}, err
	}
	found, err := c.files.Page(ref)
	if err != nil {
		return Entry{}, err
	}
	return describe(found).entry(extract.successors()), nil
}
