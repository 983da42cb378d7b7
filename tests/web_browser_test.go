//go:build browser

package tests

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"gitctx/plumbing/ops/activity"
	"gitctx/tests/testkit"
)

// billingTeam has a page with a trail, two versions and an anchor that went stale, and a fresh page that links to it.
func billingTeam(t *testing.T) *testkit.Member {
	team := testkit.NewTeam(t)
	dev := team.Join("dev")
	dev.WriteFile("billing/trial.go", "package billing\n\nconst trialDays = 14\n")
	dev.WriteFile("billing/stripe.go", "package billing\n")
	dev.Commit("Add billing")
	dev.Write("trial-reasoning", "source", "## Rejected alternatives\n\n- One price per trial length.\n")
	dev.Write("trial-length", "concept", "## Rule\n\nA trial lasts fourteen days.\n\n| a | b |\n|--:|---|\n| 1 | "+strings.Repeat("wide", 50)+" |\n",
		"--code", "billing/trial.go", "--source", "trial-reasoning")
	dev.Write("stripe", "entity", "Takes the payments. See [[trial-length|the trial]].\n", "--code", "billing/stripe.go")
	dev.Ctx("push")

	priya := team.Join("priya")
	priya.Replace(".contexo/wiki/concepts/trial-length.md", "fourteen", "thirty")
	priya.Ctx("push", "--yes", "-m", "Lengthen the trial")
	dev.Ctx("pull")
	testkit.Eventually(t, "the receipt", func() bool {
		return slices.ContainsFunc(testkit.JSON[[]activity.Event](dev, "activity"), func(e activity.Event) bool {
			return e.Kind == activity.Pull && e.Author == "dev"
		})
	})
	dev.Replace("billing/trial.go", "14", "7")
	dev.Commit("Shorten trials")
	return dev
}

func TestBrowserShowsEveryView(t *testing.T) {
	t.Parallel()
	address := serveWeb(t, billingTeam(t))
	b := testkit.NewBrowser(t)
	b.Open(address)
	testkit.Equal(t, b.Count(".rows li"), 3)

	// By keyboard alone: an unfinished word finds the page, and Enter opens it.
	b.Do(typeSearch("thir"))
	b.Await(`location.search == "?q=thir"`)
	testkit.Contains(t, b.Text("#live li"), "trial-length", "stale")
	b.Do(chromedp.KeyEvent(kb.ArrowDown))
	b.Load(chromedp.KeyEvent(kb.Enter))
	testkit.Equal(t, b.Text("h1"), "trial-length")
	testkit.Contains(t, b.Text(".notice.stale"), "billing/trial.go", "Shorten trials", "git ctx verify trial-length")
	testkit.Contains(t, b.Text(".trail"), "Rejected alternatives", "One price per trial length.")

	// Escape gives the page back.
	b.Do(typeSearch("payments"))
	b.Await(`location.search == "?q=payments"`)
	b.Do(chromedp.KeyEvent(kb.Escape))
	testkit.Contains(t, b.Text("main"), "A trial lasts thirty days.")

	b.Follow("#backlinks a")
	testkit.Equal(t, b.Text("h1"), "stripe")
	testkit.Equal(t, b.Count(".notice"), 0)
	b.Follow(".prose a")
	b.Follow(`.tabs a[href$="evolution"]`)
	testkit.Contains(t, b.Text(".timeline > li:first-child"), "Lengthen the trial", "priya")
	testkit.Equal(t, b.Text("del mark"), "fourteen ")
	testkit.Equal(t, b.Text("ins mark"), "thirty ")

	b.Follow(`.top a[href$="activity"]`)
	testkit.Contains(t, b.Text(".timeline"), "priya pushed", "Lengthen the trial", "dev pushed 3 pages", "dev pulled 1 page", "ctx-cli", "trial-length")

	b.Follow(`.top a[href$="graph"]`)
	testkit.Equal(t, b.Count(".graph circle"), 3)
	testkit.Equal(t, b.Count(".graph line"), 2)
	const width = `document.querySelector(".graph").viewBox.baseVal.width`
	whole := testkit.Eval[float64](b, width)
	b.Do(chromedp.Focus(chromedp.CSS(".graph a.entity")), chromedp.KeyEvent("+"))
	testkit.Equal(t, testkit.Eval[float64](b, width) < whole, true)
	testkit.Equal(t, b.Count(".graph line.near"), 1)
	b.Load(chromedp.KeyEvent(kb.Enter))
	testkit.Contains(t, b.Text(".graph .focus title"), "stripe")
	b.Follow(".graph .focus circle")
	testkit.Contains(t, b.Text(".prose"), "Takes the payments.")

	b.Follow(`.top a[href$="code"]`)
	testkit.Contains(t, b.Text(".codemap"), "billing/", "1 fresh", "1 stale")
	testkit.Contains(t, b.Text(".bare"), "README.md")
	b.Follow(".codemap a")
	testkit.Contains(t, b.Text(".codemap tbody tr:last-child"), "trial.go", "1 stale")

	b.Do(chromedp.EmulateViewport(360, 740))
	for _, view := range []string{"", "search?q=trial", "page/concept/trial-length", "page/concept/trial-length/evolution", "activity", "graph", "code"} {
		b.Open(address + view)
		if width := testkit.Eval[int](b, `document.documentElement.scrollWidth`); width > 360 {
			t.Errorf("/%s is %d px wide on a phone", view, width)
		}
	}

	const paper = `getComputedStyle(document.body).backgroundColor`
	light := testkit.Eval[string](b, paper)
	dark := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}
	if _, err := chromedp.Call(b.Context, emulation.SetEmulatedMedia, dark); err != nil || testkit.Eval[string](b, paper) == light {
		t.Errorf("the dark scheme changes nothing (%v)", err)
	}
	testkit.Equal(t, strings.Join(b.Complaints(), "\n"), "")
}

func TestBrowserKeepsPageTextInert(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer elsewhere.Close()

	tags := `<script>window.ran=1</script><img src="` + elsewhere.URL + `/a.png" onerror="window.ran=1">`
	dev := testkit.NewTeam(t).Join("dev")
	dev.Write("other", "entity", "Plain.\n")
	dev.Write("markup", "concept", "## "+tags+"\n\n"+tags+"\n\n<iframe src=\""+elsewhere.URL+"\"></iframe>\n\n"+
		"[[other]] [click](javascript:window.ran=1) <javascript:window.ran=1> ![chart]("+elsewhere.URL+"/b.png)\n",
		"--summary", tags, "--tag", "<b>bold</b>")
	dev.Ctx("push", "-m", tags)
	address := serveWeb(t, dev)

	b := testkit.NewBrowser(t)
	// The escaping must hold by itself; the policy is only the second fence.
	if _, err := chromedp.Call(b.Context, cdppage.SetBypassCSP, cdppage.SetBypassCSPParams{Enabled: true}); err != nil {
		t.Fatal(err)
	}
	inert := func(view string) {
		testkit.Contains(t, testkit.Eval[string](b, `document.querySelector("main").textContent`), "window.ran=1")
		if b.Count(`main :is(script, img, iframe, b, [onerror], [href^="javascript"])`) > 0 || testkit.Eval[bool](b, `"ran" in window`) {
			t.Errorf("/%s has live markup", view)
		}
	}
	for _, view := range []string{"", "activity", "page/concept/markup/evolution", "page/concept/markup"} {
		b.Open(address + view)
		inert(view)
	}
	b.Do(chromedp.Click(chromedp.CSS(".prose .unlinked")), typeSearch("<script>window.ran"))
	b.Await(`location.search.endsWith("ran")`)
	inert("search")
	testkit.Equal(t, requests.Load(), 0)
}

func TestBrowserStaysUsableWithManyPages(t *testing.T) {
	t.Parallel()
	const pages = 10_000
	dev := testkit.NewTeam(t).Join("dev")
	for i := range pages {
		dev.WriteFile(fmt.Sprintf(".contexo/wiki/concepts/topic-%d.md", i),
			fmt.Sprintf("---\ntags: [t%d]\ncode: [README.md]\n---\nAbout word%d. See [[topic-0]] and [[topic-%d]].\n", i%500, i, i/7))
	}
	address := serveWeb(t, dev)
	b := testkit.NewBrowser(t)
	for view, text := range map[string]string{
		"": "1–50 of 10000", "search?q=word9999+": "topic-9999", "page/concept/topic-0": "9969 more",
		"graph": "250 of the 10000", "page/concept/topic-0/graph": "80 of the 10000", "code": "10000 fresh",
	} {
		b.Open(address + view)
		testkit.Contains(t, b.Text("main"), text)
		if elements := b.Count("*"); elements > 3000 {
			t.Errorf("/%s has %d elements", view, elements)
		}
	}
	b.Open(address)
	b.Follow(`a[rel="next"]`)
	testkit.Contains(t, b.Text(".pager"), "51–100")
}

// typeSearch presses the search key and types. Unlike a keyboard, chromedp types the "/" although the page consumed it.
func typeSearch(text string) chromedp.Action[chromedp.Void] {
	return chromedp.KeyEvent("/" + kb.Backspace + text)
}
