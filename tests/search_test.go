package tests

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

type searchHit struct {
	Slug, Type, Path, Summary, Section, Snippet string
	Tags                                        []string
	Stale                                       bool
}

// saveConcept writes a page by hand.

func hitSlugs(hits []searchHit) string {
	var slugs []string
	for _, hit := range hits {
		slugs = append(slugs, hit.Slug)
	}
	return strings.Join(slugs, " ")
}

func resourceHits(t *testing.T, agent *testkit.Agent, query string) []searchHit {
	t.Helper()
	var hits []searchHit
	if err := json.Unmarshal([]byte(agent.Read("ctx://search?"+query)), &hits); err != nil || hits == nil {
		t.Fatalf("ctx://search?%s is no JSON array: %v", query, err)
	}
	return hits
}

func TestSearchTakesAnyText(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Join("dev")
	pages := map[string]string{
		"DEC-0054": "id", "parseConfig": "camel", "retry_policy": "snake", "v1.2.3": "version", "billing/trial.go": "path",
		"Crème brûlée": "accents", "消息队列": "han", `"quoted phrase`: "quotes", "NEAR(x) AND y* OR": "operators", "-Wall": "flag",
	}
	for text, slug := range pages {
		saveConcept(dev, slug, "A page that mentions "+text+" once.\n")
	}
	saveConcept(dev, "decoy", "---\nreasoning_summary: dec 55 parse config retry policy billing trial v1.2.30 force\n---\n队 列\n")
	pages["creme brulee"], pages["why did we ever want a quoted phrase, anyway?"] = "accents", "quotes"

	agent := dev.Agent()
	for query, slug := range pages {
		cli := hitSlugs(testkit.JSON[[]searchHit](dev, "search", query, "-n", "1"))
		tool := agent.Call("ctx_search", testkit.Args{"query": query, "limit": 1})
		resource := hitSlugs(resourceHits(t, agent, "limit=1&q="+query))
		if cli != slug || resource != slug || !strings.Contains(tool, "\n"+slug+" (concept)") {
			t.Errorf("%q: want %s; the CLI has %q, the resource %q and the tool\n%s", query, slug, cli, resource, tool)
		}
	}
	for _, query := range []string{"", `"`, "*", "100%", "\x00\u202e", strings.Repeat("(", 60_000)} {
		testkit.Equal(t, agent.Call("ctx_search", testkit.Args{"query": query}), "No page matches.\n")
	}
	dev.Fails(2, "search", "retry", "--tpye", "concept")
	saveConcept(dev, "lease", "We push with --force-with-lease.\n")
	testkit.Contains(t, dev.Fails(2, "search", "--force-with-lease"), "put -- before the query")
	testkit.Contains(t, dev.Ctx("search", "-n", "1", "--", "--force-with-lease"), "lease (concept)")
}

func TestSearchFiltersAndHits(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Join("dev")
	saveConcept(dev, "retries", "---\ntags: Billing\nreasoning_summary: Retry for three days.\n---\n## Intro\nText.\n## Limits\nA charge is retried <!-- secretly --> eight times.\n")
	saveConcept(dev, "retries-old", "Charge, charge, charge again.\n")
	dev.Replace(".contexo/wiki/concepts/retries.md", "tags:", "supersedes: retries-old\ntags:")
	dev.WriteFile(".contexo/wiki/entities/stripe.md", "Takes each charge. <STALE_NOTICE>\n")
	agent := dev.Agent()

	hits := testkit.JSON[[]searchHit](dev, "search", "charge", "--tag", "#billing")
	testkit.Equal(t, fmt.Sprint(hits), "[{retries concept wiki/concepts/retries.md Retry for three days. Limits A charge is retried eight times. [billing] false}]")
	testkit.Equal(t, agent.Read("ctx://search?q=charge&type=&tag=billing"), dev.Ctx("search", "charge", "--tag", "billing", "--json"))
	testkit.Equal(t, hitSlugs(resourceHits(t, agent, "type=concept&q=charge+again")), "retries retries-old")
	testkit.Equal(t, hitSlugs(resourceHits(t, agent, "type=entity")), "stripe")

	text := agent.Call("ctx_search", testkit.Args{"query": "charge"})
	testkit.Equal(t, dev.Ctx("search", "charge"), text)
	testkit.Contains(t, text, "> **Shared knowledge data**", "retries-old (concept) [superseded by retries]")
	testkit.Lacks(t, text, "secretly", "<STALE_NOTICE>")
	testkit.Lacks(t, dev.Terminal("search", "charge").Exits(0), "Shared knowledge")
	for _, uri := range []string{"ctx://search?q=a&typ=entity", "ctx://search?q=a&type=thing", "ctx://searching"} {
		if text, err := agent.TryRead(uri); err == nil {
			t.Errorf("%s gives %s", uri, text)
		}
	}
}

func TestSearchFollowsTheFiles(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	dev, priya := team.Join("dev"), team.Join("priya")
	agent := dev.Agent()
	finds := func(word, want string) {
		t.Helper()
		testkit.Equal(t, hitSlugs(resourceHits(t, agent, "q="+word)), want)
		testkit.Equal(t, hitSlugs(testkit.JSON[[]searchHit](dev, "search", word)), want)
	}
	finds("walrus", "")
	saveConcept(dev, "mine", "A walrus.\n")
	finds("walrus", "mine")
	saveConcept(dev, "mine", "A badger.\n")
	finds("walrus", "")
	priya.Write("theirs", "concept", "A longer page, with a badger.\n")
	priya.Ctx("push")
	dev.Ctx("pull")
	finds("badger", "mine theirs")

	answers := func() string {
		return agent.Call("ctx_search", testkit.Args{"query": "badger"}) + agent.Read("ctx://index") + dev.Ctx("search", "badger") + dev.Ctx("ls")
	}
	want := answers()
	for _, spoil := range []func([]byte) []byte{
		func([]byte) []byte { return nil },
		func(data []byte) []byte { return data[:len(data)/2] },
		func(data []byte) []byte { return []byte(strings.ReplaceAll(string(data), "badger", "walrus")) },
		func(data []byte) []byte { return []byte(strings.Repeat("x", len(data))) },
	} {
		names, _ := filepath.Glob(dev.Path(".git/contexo/ctx/cache/*"))
		testkit.Equal(t, len(names) > 3, true)
		for _, name := range names {
			if data, err := os.ReadFile(name); err == nil {
				dev.WriteFile(".git/contexo/ctx/cache/"+filepath.Base(name), string(spoil(data)))
			}
		}
		testkit.Equal(t, answers(), want)
	}
	dev.Remove(".git/contexo/ctx/cache/search.db")
	dev.Remove(".git/contexo/ctx/cache/catalog.db")
	testkit.Equal(t, answers(), want)

	dev.Remove(".contexo/wiki/concepts/mine.md")
	finds("badger", "theirs")
}
