package web

import (
	"strings"
	"testing"

	"gitctx/plumbing/text/markdown"
)

func knownPage(link markdown.Link) string {
	if strings.TrimSuffix(link.Path(), ".md") == "known" {
		return "/known"
	}
	return ""
}

func TestProse(t *testing.T) {
	for body, want := range map[string]string{
		"[[known]]":                          `<a href="/known">known</a>`,
		"[[known#Open Questions|see]]":       `<a href="/known#h-open-questions">see</a>`,
		"| a |\n|---|\n| [[known\\|see]] |":  `<a href="/known">see</a>`,
		"[a](known.md#why)":                  `<a href="/known#h-why">a</a>`,
		"[a](#why)":                          `<a href="#h-why">a</a>`,
		"`[[known]]`":                        `<code>[[known]]</code>`,
		"[[absent]]":                         `<span class="unlinked" title="absent">absent</span>`,
		"## Why?\n## Why?":                   `<h2 id="h-why-1">`,
		"see https://acme.example/a?b=1&c=2": `<a href="https://acme.example/a?b=1&amp;c=2">`,
		"![chart](https://acme.example/c)":   `<a href="https://acme.example/c">image: chart</a>`,
		"[a](JavaScript:run())":              `<span class="unlinked"`,
		"[a](data:text/html,x)":              `<span class="unlinked"`,
		"[a](//acme.example)":                `<span class="unlinked"`,
		`[a](<https://acme.example/"x>)`:     `href="https://acme.example/%22x"`,
		"<div>\nList<T>\n</div>":             "&lt;div&gt;\nList&lt;T&gt;",
		"a <!-- aside --> b":                 "<p>a  b</p>",
	} {
		got, err := renderProse(body, bodyIDs, knownPage)
		if err != nil || !strings.Contains(string(got.HTML), want) {
			t.Errorf("%q gives %q, %v; want %q in it", body, got.HTML, err, want)
		}
	}
}

func TestTextThatWouldTakeMinutesIsShownAsItIs(t *testing.T) {
	wideTable := strings.Repeat("|a", 2000) + "\n" + strings.Repeat("|-", 2000) + "\n" + strings.Repeat("a\n", 100_000)
	for _, body := range []string{strings.Repeat("[a](", 1<<18), strings.Repeat("*a_ ", 1<<18), wideTable} {
		if got, err := renderProse("<b>"+body, bodyIDs, knownPage); err != nil || !strings.HasPrefix(string(got.HTML), "<pre>&lt;b&gt;") {
			t.Errorf("%.20q gives %.40q, %v", body, got.HTML, err)
		}
	}
}
