package catalog

import (
	"context"
	"database/sql"
	"strconv"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/cache"
	"gitctx/plumbing/text/search"
)

// Match is a page that a text may be about.
type Match struct {
	Entry
	// Confidence is from 0 to 1. From [search.Threshold] up, the page is worth giving unasked.
	Confidence float64
	// Words are the few of the text, as typed, that carried the match.
	Words []string
	// Text is the page's summary and body.
	Text string
}

// Match gives the few best pages for a cue, the best first, near misses included.
func (c *Catalog) Match(ctx context.Context, cue search.Cue) ([]Match, error) {
	if cue.Empty() {
		return nil, nil
	}
	var recall *search.Recall
	var candidates []candidate
	err := c.withIndex(ctx, func(x *index) error {
		statement, err := x.tx.PrepareContext(x.ctx, postingsQuery)
		if err != nil {
			return err
		}
		defer func() { _ = statement.Close() }()
		if recall, err = cue.Consult(boundedIndex{x, statement}); err != nil {
			return err
		}
		candidates, err = x.best(recall.Scores, Filter{}, search.Shortlist)
		return err
	})
	if err != nil || len(candidates) == 0 {
		return nil, err
	}
	extract, err := c.anchoredView(ctx)
	if err != nil {
		return nil, err
	}
	var shortlist []search.Candidate
	pages := map[search.ID]*page.Page{}
	for _, next := range candidates {
		found, err := c.load(next.ref)
		if err != nil {
			return nil, err
		}
		if pages[next.id] = found.page; found.page != nil {
			shortlist = append(shortlist, search.Candidate{ID: next.id, Page: TextOf(found.page)})
		}
	}
	var matches []Match
	for _, verdict := range recall.Judge(shortlist) {
		p := pages[verdict.ID]
		matches = append(matches, Match{describe(p).entry(extract.successors()), verdict.Confidence, verdict.Words, p.Summary + "\n" + p.Body})
	}
	return matches, nil
}

// One row for all postings costs far less than a row for each. With a bare
// parameter as its limit, SQLite would plan the statement again for every term.
const postingsQuery = `SELECT coalesce(group_concat(doc), ''), coalesce(group_concat(term), '')
FROM (SELECT doc, term FROM postings WHERE term >= ? AND term <= ? LIMIT ? + 0)`

// boundedIndex implements [search.BoundedIndex].
type boundedIndex struct {
	*index
	statement *sql.Stmt
}

func (x boundedIndex) Postings(first, last string, limit int) ([]search.Posting, error) {
	var ids, keys string
	if err := x.statement.QueryRowContext(x.ctx, first, last, limit).Scan(&ids, &keys); err != nil || ids == "" {
		return nil, err
	}
	postings := make([]search.Posting, 0, strings.Count(ids, ",")+1)
	for number := range strings.SplitSeq(ids, ",") {
		id, err := strconv.ParseInt(number, 10, 64)
		next := search.Posting{Page: search.ID(id)}
		if next.Key, keys, _ = strings.Cut(keys, ","); err != nil || len(next.Key) < len(first) {
			return nil, cache.ErrDamaged
		}
		postings = append(postings, next)
	}
	return postings, nil
}
