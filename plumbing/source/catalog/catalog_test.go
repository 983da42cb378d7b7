package catalog_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/pagefiles"
)

// store is a folder of pages, and a catalog that lives as long as the test.
type store struct {
	*catalog.Catalog
	t  testing.TB
	at *layout.Layout
}

func newStore(t testing.TB, files map[string]string) *store {
	s := &store{t: t, at: &layout.Layout{Dir: t.TempDir(), GitDir: t.TempDir()}}
	s.Catalog = s.reopen()
	for name, text := range files {
		s.write(name, text)
	}
	return s
}

// reopen is the catalog of a new process.
func (s *store) reopen() *catalog.Catalog { return catalog.New(s.at, pagefiles.New(s.at)) }

// path takes a bare slug for a concept.
func (s *store) path(name string) string {
	if !strings.HasSuffix(name, ".md") {
		name = "wiki/concepts/" + name + ".md"
	}
	return filepath.Join(s.at.Dir, name)
}

func (s *store) write(name, text string) {
	s.check(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.check(os.WriteFile(s.path(name), []byte(text), 0o644))
}

func (s *store) listing(c *catalog.Catalog, name string) string {
	s.check(c.WriteListings(s.t.Context()))
	return string(must(os.ReadFile(s.path(name))))
}

func (s *store) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func concept(slug page.Slug) page.Ref { return page.Ref{Type: page.Concept, Slug: slug} }

func TestListings(t *testing.T) {
	t.Parallel()
	s := newStore(t, map[string]string{
		"trial":                   "---\nauthor: dev\nupdated: 2026-07-28\ntags: Billing, stripe\nreasoning_summary: |\n  One.\n  ## Two\n---\nBody.\n",
		"wiki/entities/stripe.md": "# Stripe\n\nTakes the money. And more.\n",
		"broken":                  "---\ntags: [a\n",
	})
	index, tags := s.listing(s.Catalog, "index.md"), s.listing(s.Catalog, "tags.md")
	for _, want := range []string{
		"- [trial](wiki/concepts/trial.md) — One. ## Two · tags: billing, stripe · dev · 2026-07-28\n\n## Entities\n\n",
		"- [stripe](wiki/entities/stripe.md) — Takes the money.\n",
		"- [broken](wiki/concepts/broken.md) — cannot be read: ",
		"## billing\n\n- [trial](wiki/concepts/trial.md)\n",
	} {
		if !strings.Contains(index+tags, want) {
			t.Errorf("no %q in\n%s%s", want, index, tags)
		}
	}
	if problems := must(s.reopen().Problems(t.Context())); len(problems) != 1 || problems[0].Path != "wiki/concepts/broken.md" || problems[0].Line != 1 {
		t.Errorf("problems: %v", problems)
	}

	s.write("index.md", strings.Repeat("x", len(index)-1))
	s.check(os.Remove(s.path("tags.md")))
	if s.listing(s.Catalog, "index.md") != index || s.listing(s.Catalog, "tags.md") != tags {
		t.Error("spoiled listings were not restored")
	}
}

func TestBacklinks(t *testing.T) {
	t.Parallel()
	s := newStore(t, map[string]string{
		"trial":              "About [[trial]].\n",
		"a":                  "---\nrelated: trial\n---\n",
		"b":                  "---\nsources: [trial]\n---\n",
		"c":                  "See [[Trial|this]] and [it](trial.md#why).\n",
		"wiki/entities/d.md": "See [it](../concepts/trial.md).\n",
		"no":                 "`[[trial]]` <!-- [[trial]] --> [[trial-end]] [x](../entities/trial.md)\n",
	})
	if got := fmt.Sprint(must(s.Neighbours(t.Context(), concept("trial"))).Backlinks); got != "[{concept a} {concept b} {concept c} {entity d}]" {
		t.Errorf("backlinks: %s", got)
	}
	if links := must(s.Links(t.Context())); len(links) != 4 {
		t.Errorf("links: %v", links)
	}
}

func TestSimilar(t *testing.T) {
	t.Parallel()
	const body = "Workers claim a job by taking a row lock with skip locked, renew their lease every ten seconds, " +
		"and give the job back when the lease runs out, so that a crash delays work and never loses it.\n"
	s := newStore(t, map[string]string{
		"stripe-webhooks": "---\nreasoning_summary: Events arrive twice, so handlers are idempotent.\n---\n",
		"retry-policy":    "---\nreasoning_summary: Failed charges retry with exponential backoff for three days.\n---\n",
		"queue":           "---\nreasoning_summary: Jobs live in Postgres.\n---\n" + body,
	})
	for want, p := range map[string]*page.Page{
		"stripe-webhooks": {Ref: concept("webhook_stripe"), Summary: "Signed by the sender."},
		"retry-policy":    {Ref: concept("charge-retries"), Summary: "We retry a failed charge using exponential backoff."},
		"queue":           {Ref: concept("leases"), Summary: "Crashes are safe.", Body: "In short. " + body},
		"":                {Ref: concept("stripe-invoices"), Summary: "Invoices are final after three days."},
	} {
		got := ""
		for _, entry := range must(s.Similar(t.Context(), p)) {
			got += string(entry.Slug)
		}
		if got != want {
			t.Errorf("%s resembles %q, want %q", p.Slug, got, want)
		}
	}
}

func TestCallerInAHurrySeesEachChange(t *testing.T) {
	t.Parallel()
	s := newStore(t, map[string]string{"first": "Text."})
	for want := 1; want <= 3; want++ {
		time.Sleep(30 * time.Millisecond) // a glance trusts no file as young as one tick of the clock
		for range 2 {
			ctx, stop := context.WithTimeout(t.Context(), 2900*time.Millisecond)
			if got := len(must(s.reopen().List(ctx, catalog.Filter{}))); got != want {
				t.Errorf("%d pages, want %d", got, want)
			}
			stop()
		}
		s.write(fmt.Sprint("page-", want), "Text.")
	}
}

// After any edits, a catalog that followed them answers as one built from nothing.
func TestFollowingEqualsRebuilding(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("retry lease queue stripe trial invoice webhook cache lock index parseConfig DEC-0054")
	pick := func() string { return words[random.IntN(len(words))] }
	s := newStore(t, nil)
	edit := func() {
		name := fmt.Sprintf("%s/p%d.md", page.Types[random.IntN(2)].Dir(), random.IntN(150))
		switch random.IntN(12) {
		case 0, 1, 2:
			_ = os.Remove(s.path(name))
		case 3:
			s.write(name, "---\ntags: [\n")
		case 4:
			s.write(name, fmt.Sprintf("---\nsupersedes: p%d\n---\n%s\n", random.IntN(150), pick()))
		default:
			s.write(name, fmt.Sprintf("---\ntags: %s\n---\n%s %s\n", pick(), strings.Repeat(pick()+" ", random.IntN(5)), pick()))
		}
	}
	answers := func(c *catalog.Catalog, q catalog.Query) []any {
		return []any{must(c.Search(t.Context(), q)), must(c.List(t.Context(), q.Filter)), s.listing(c, "index.md"), s.listing(c, "tags.md")}
	}
	for round := range 12 {
		var q catalog.Query
		var followed []any
		for step := range 3 {
			for range 1 + random.IntN(50) {
				edit()
			}
			q = catalog.Query{Text: pick() + " " + pick(), Limit: 50}
			if round%3 == 0 {
				q.Tag = pick()
			}
			followed = answers([]*catalog.Catalog{s.Catalog, s.reopen()}[(round+step)%2], q)
		}
		cache := s.at.CachePath("")
		s.check(os.Rename(cache, cache+".kept"))
		if rebuilt := answers(s.reopen(), q); !reflect.DeepEqual(followed, rebuilt) {
			t.Fatalf("round %d, %+v:\n%v\nafter a rebuild:\n%v", round, q, followed, rebuilt)
		}
		s.check(os.RemoveAll(cache))
		s.check(os.Rename(cache+".kept", cache))
	}
}
