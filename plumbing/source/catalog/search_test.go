package catalog_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
)

func (s *store) slugs(q catalog.Query) string {
	var slugs []string
	for _, hit := range must(s.Search(s.t.Context(), q)) {
		slugs = append(slugs, string(hit.Slug))
	}
	return strings.Join(slugs, " ")
}

func TestExactSpellingsComeFirst(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("Some other words follow here. ", 40)
	s := newStore(t, map[string]string{
		"decision":     filler + "As DEC-0054 says.",
		"camel":        filler + "Call parseConfig first.",
		"snake":        filler + "Set retry_policy there.",
		"version":      filler + "Fixed in v1.2.3.",
		"path":         filler + "See src/billing/trial.go for it.",
		"plus":         filler + "Written in C++.",
		"accent":       filler + "Send a résumé.",
		"han":          filler + "决定使用消息队列处理订单。",
		"hidden":       filler + "<!-- zanzibar -->",
		"aliased":      "---\naliases: [dunning]\n---\n" + filler,
		"cache-layout": filler,
		"decoy": "---\nreasoning_summary: dec 0054 parse config retry policy billing trial go C resume cache layout\n---\n" +
			"DEC-0055 and 0054; parse the config, retry policy, v1.2.30, v12.3, billing/go/trial, cache-layout 队 列 消 息",
	})
	for query, want := range map[string]string{
		"DEC-0054": "decision", `"dec-0054"`: "decision", "parseConfig": "camel", "parse_config": "camel", "parseConfig()": "camel",
		"retry_policy": "snake", "v1.2.3": "version", "billing/trial.go": "path", "C++": "plus", "résumé": "accent",
		"消息队列": "han", "cache-layout": "cache-layout", "wiki/concepts/cache-layout.md": "cache-layout", "dunning": "aliased",
		"dun ning": "aliased", "alias": "aliased", "zanzibar": "", "": "", "*": "",
	} {
		if got, _, _ := strings.Cut(s.slugs(catalog.Query{Text: query}), " "); got != want {
			t.Errorf("%q finds %q first, want %q", query, got, want)
		}
	}
}

func TestBestPassageDecidesAndIsShown(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("Nothing of note happens. ", 60)
	s := newStore(t, map[string]string{
		"apart":    "## Start\nA lease. " + filler + "It expires. " + filler + "\n## End\nA worker.\n",
		"together": "## Start\nIt is. " + filler + "\n## End\nA worker whose lease expires stops. " + filler,
	})
	hits := must(s.Search(t.Context(), catalog.Query{Text: "what if the lease of a worker expired unexpectedly?"}))
	if len(hits) != 2 || hits[0].Slug != "together" || hits[0].Section != "End" || !strings.HasPrefix(hits[0].Snippet, "A worker whose lease") {
		t.Errorf("hits: %+v", hits)
	}
}

func TestSuccessorsAndFilters(t *testing.T) {
	t.Parallel()
	s := newStore(t, map[string]string{
		"old":                   "---\ntags: Ops\n---\nRetry retry retry.",
		"newer":                 "---\nsupersedes: old\n---\nWe retry less, for many good reasons.",
		"wiki/entities/last.md": "---\nsupersedes: newer\n---\nGive up at once.",
	})
	for want, q := range map[string]catalog.Query{
		"last newer old": {Text: "retry"},
		"newer":          {Text: "reasonsab", Unfinished: true, Filter: catalog.Filter{Type: page.Concept}},
		"last":           {Text: "retry", Limit: 1},
		"newer old":      {Text: "retry", Filter: catalog.Filter{Type: page.Concept}},
		"old":            {Text: "re", Unfinished: true, Filter: catalog.Filter{Tag: "#OPS"}},
	} {
		if got := s.slugs(q); got != want {
			t.Errorf("%+v finds %q, want %q", q, got, want)
		}
	}
}

func TestNoTextFails(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{`"`, "'", "*", "(", "^", ":", "-", "_", ".", "/", " ", "\n", "## ", "AND", "NEAR(", "\x00", "\xff", "é", "\u0301", "東", "0", "aB"})
	text := rapid.Map(rapid.SliceOfN(rapid.OneOf(pieces, rapid.String()), 0, 60), func(parts []string) string { return strings.Join(parts, "") })
	s := newStore(t, nil)
	rapid.Check(t, func(r *rapid.T) {
		body := text.Draw(r, "body")
		s.write("any", "Needle. \n"+page.CleanText(strings.ToValidUTF8(body, "")))
		for _, query := range []string{text.Draw(r, "query"), body} {
			hits, err := s.Search(t.Context(), catalog.Query{Text: "needle " + query, Unfinished: true})
			if err != nil || len(hits) != 1 || !utf8.ValidString(hits[0].Snippet) {
				r.Fatalf("%q: %v, %v", query, hits, err)
			}
		}
	})
}

func TestPathologicalPagesAndQueries(t *testing.T) {
	t.Parallel()
	s := newStore(t, nil)
	for i, unit := range []string{"a", "a-", "aB.1/", "東"} {
		text := strings.Repeat(unit, page.MaxSize/len(unit))
		s.write("big", text)
		if got := s.slugs(catalog.Query{Text: fmt.Sprint("big ", text[:60_000])}); got != "big" {
			t.Errorf("text %d finds %q", i, got)
		}
	}
}
