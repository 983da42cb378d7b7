package tests

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gitctx/plumbing/text/frame"
	"gitctx/tests/testkit"
)

func TestReadGivesAPageWithItsContext(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	priya := team.Join("priya")
	const body = "Trials end.\n\n## Why\nBecause.\n<!-- hush -->\n## Rejected\nCoupons.\n"
	saveConcept(priya, "trial", "---\nauthor: sam\nagent: codex\nreasoning_summary: Trials belong to subscriptions.\n---\n"+body)
	saveConcept(priya, "trial-2", "---\nsupersedes: trial\n---\nSee [[trial]].\n")
	priya.WriteFile(".contexo/raw/sessions/talk.md", "We talked.\n")
	priya.Ctx("push")
	dev := team.Join("dev")
	agent := dev.Agent()

	text := agent.Call("ctx_read", testkit.Args{"slug": "trial"})
	if !strings.HasPrefix(text, "> **Shared knowledge page** — author: sam (agent: codex). Last committed by priya.") {
		t.Errorf("no banner in\n%s", text)
	}
	testkit.Contains(t, text, "summary: Trials belong to subscriptions.", "backlinks: trial-2", "superseded by: trial-2")
	testkit.Equal(t, frame.Unframe(text), strings.Replace(body, "<!-- hush -->\n", "", 1))
	for _, same := range []string{agent.Read("ctx://wiki/trial"), agent.Read("ctx://wiki/trial?type=concept"), dev.Ctx("show", "trial")} {
		testkit.Equal(t, same, text)
	}
	testkit.Equal(t, frame.Unframe(agent.Call("ctx_read", testkit.Args{"slug": "trial", "section": "rejected"})), "## Rejected\nCoupons.\n")
	testkit.Contains(t, agent.Fails("ctx_read", testkit.Args{"slug": "trial", "section": "Nope"}), `"Why", "Rejected"`)
	testkit.Contains(t, agent.Read("ctx://raw/talk"), "We talked.")
	testkit.Equal(t, dev.Ctx("show", "trial", "--raw"), dev.ReadFile(".contexo/wiki/concepts/trial.md"))
	testkit.Lacks(t, dev.Terminal("show", "trial").Exits(0), "Shared knowledge", "PAGE_INFO")
	testkit.Equal(t, testkit.JSON[searchHit](dev, "show", "trial").Path, "wiki/concepts/trial.md")

	dev.Replace(".contexo/wiki/concepts/trial.md", "Coupons", "Vouchers")
	testkit.Contains(t, dev.Ctx("show", "trial@HEAD"), "Coupons", "past version")

	dev.WriteFile(".contexo/wiki/entities/trial.md", "---\ntags: [\n")
	testkit.Contains(t, dev.Fails(2, "show", "trial"), "--type")
	testkit.Contains(t, dev.Fails(1, "show", "trial", "--type", "entity"), "wiki/entities/trial.md:1:")
	testkit.Contains(t, dev.Try("ls").Stderr, "wiki/entities/trial.md:1:")
	testkit.Equal(t, hitSlugs(testkit.JSON[[]searchHit](dev, "ls", "--type", "concept")), "trial trial-2")
	for _, uri := range []string{"ctx://wiki/..%2F..%2Fconfig", "ctx://wiki/absent", "ctx://raw/trial-2"} {
		if text, err := agent.TryRead(uri); err == nil {
			t.Errorf("%s gives %s", uri, text)
		}
	}
}

func TestLongPageIsReadInParts(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Join("dev")
	var body strings.Builder
	for i := 0; body.Len() < 100_000; i++ {
		fmt.Fprintf(&body, "## Part %d\n%s\n", i, strings.Repeat("é日 <STALE_NOTICE> and some plain words. ", 40))
	}
	saveConcept(dev, "long", body.String())
	agent := dev.Agent()

	next := regexp.MustCompile(`ctx_read and offset: (\d+)`)
	var read strings.Builder
	for offset := 0; ; {
		text := agent.Call("ctx_read", testkit.Args{"slug": "long", "offset": offset})
		if len(text) >= 30_000 {
			t.Fatalf("%d bytes at offset %d", len(text), offset)
		}
		read.WriteString(frame.Unframe(text))
		more := next.FindStringSubmatch(text)
		if more == nil {
			break
		}
		offset, _ = strconv.Atoi(more[1])
	}
	if read.String() != body.String() {
		t.Errorf("the parts have %d bytes, the page %d", read.Len(), body.Len())
	}
	testkit.Contains(t, agent.Call("ctx_read", testkit.Args{"slug": "long", "section": "Part 50"}), "## Part 50\n")
	testkit.Contains(t, agent.Call("ctx_search", testkit.Args{"query": "part 50"}), "[Part 50]")

	const header = "---\nreasoning_summary: The largest page.\n---\n"
	saveConcept(dev, "largest", header+strings.Repeat("x", 1<<20-len(header)))
	for _, text := range []string{agent.Read("ctx://wiki/largest"), dev.Ctx("show", "largest")} {
		if len(text) >= 30_000 || !strings.Contains(text, "Read on with") {
			t.Errorf("%d bytes, ending in %q", len(text), text[len(text)-200:])
		}
	}
}

func TestOnlyAWholeReadAllowsARewrite(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Join("dev")
	agent := dev.Agent()
	for _, slug := range []string{"whole", "part"} {
		saveConcept(dev, slug, "## One\nA.\n## Two\nB.\n")
	}
	agent.Read("ctx://wiki/whole")
	agent.Call("ctx_read", testkit.Args{"slug": "part", "section": "One"})
	agent.Call("ctx_write_page", testkit.Args{"slug": "whole", "type": "concept", "body": "New.\n"})
	agent.Fails("ctx_write_page", testkit.Args{"slug": "part", "type": "concept", "body": "New.\n"})
}

func TestServedIndexIsBoundedAndRanked(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Join("dev")
	agent := dev.Agent()
	fill := func(from, to int) {
		for i := from; i < to; i++ {
			saveConcept(dev, fmt.Sprintf("page-%04d", i), fmt.Sprintf(
				"---\nupdated: 2025-01-01\nrelated: zz-hub\ntags: all, a-tag-of-its-own-%d\nreasoning_summary: %s\n---\nText.\n", i, strings.Repeat("日本 <PAGE_INFO> ", 8)))
		}
	}
	fill(0, 6)
	dev.WriteFile("pay.go", "package pay\n")
	dev.Commit("Add payments")
	dev.Git("checkout", "-q", "-b", "work")
	dev.WriteFile("pay.go", "package payments\n")
	dev.Commit("Rename the package")
	saveConcept(dev, "zz-hub", "---\nupdated: 2020-01-01\n---\nMuch linked.\n")
	saveConcept(dev, "zz-code", "---\nupdated: 2020-01-01\ncode: [pay.go, gone.go]\n---\nOn this branch's code.\n")
	saveConcept(dev, "zz-wrong", "---\nupdated: 2026-01-01\n---\nA mistake.\n")
	saveConcept(dev, "zz-right", "---\nupdated: 2026-01-02\nsupersedes: zz-wrong\n---\nThe correction.\n")

	index := agent.Read("ctx://index")
	testkit.Contains(t, index, "page-0000", "page-0005", "zz-code [stale]", "9 page(s).", "1 superseded")
	testkit.Lacks(t, index, "zz-wrong", "left out")
	testkit.Equal(t, testkit.JSON[[]searchHit](dev, "search", "zz-code")[0].Stale, true)

	fill(6, 996)
	index, tags := agent.Call("ctx_read", nil), agent.Read("ctx://tags")
	shown := strings.Count(index, "\n- ")
	testkit.Contains(t, index, "zz-hub", "zz-code (concept) [stale]", "zz-right", "all (996)", "ctx_search",
		fmt.Sprintf("%d most useful of 999 pages; %d are left out", shown, 999-shown))
	testkit.Lacks(t, index+tags, "zz-wrong", "<LEFT_OUT>", "<PAGE_INFO>", "quoted:quoted:")
	testkit.Contains(t, tags, "all (996)", "of 997 tags")
	if len(index) > 8000 || len(index) < 7000 || len(tags) > 8000 {
		t.Errorf("the index has %d bytes, and the tags %d", len(index), len(tags))
	}

	many := agent.Call("ctx_search", testkit.Args{"query": "text", "limit": 1000})
	if len(many) >= 30_000 || !strings.Contains(many, "more are left out") || len(resourceHits(t, agent, "q=text&limit=1000")) < 10 {
		t.Errorf("a large search has %d bytes, and ends in %q", len(many), many[len(many)-100:])
	}
}
