package diff

import (
	"slices"
	"strings"
	"testing"
	"time"

	"gitctx/plumbing/page"
)

// text is a page whose body is written with "/" for a newline.
func pageOf(body string) *page.Page { return &page.Page{Body: strings.ReplaceAll(body, "/", "\n")} }

func TestSummary(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"each kind", "## Concepts/a//## Open Questions/q/", "## Concepts/b//## Webhooks/w/", "~ Concepts, + Webhooks, - Open Questions"},
		{"a new last section leaves the one before alone", "## A/a", "## A/a//## B/b/", "+ B"},
		{"a heading in a fence", "## A/```/x/```/", "## A/```/x/## B/```/", "~ A"},
		{"the second of two equal headings", "## N/one//## N/two/", "## N/one//## N/2/", "~ N"},
		{"the first of two equal headings goes", "## N/one//## N/two/", "## N/two/", "- N"},
		{"equal headings under different parents", "## X/### Pros/x/## Y/### Pros/y/", "## Y/### Pros/z/", "~ Pros, - X, - Pros"},
		{"a rename", "## Old/one two three/", "## New/one two three four/", "~ Old → New"},
		{"a renamed parent", "# Old/## A/a/", "# New/## A/a/", "~ Old → New"},
		{"a move", "## A/a/## B/b/## C/c/", "## C/c/## A/a/## B/b/", "~ C"},
		{"text before any heading", "a/## A/", "b/## A/", "~ (top of page)"},
		{"many sections", "", "# 1/# 2/# 3/# 4/# 5/# 6/# 7/# 8/# 9/# 10/", "+ 1, + 2, + 3, + 4, + 5, + 6, + 7, + 8, and 2 more"},
	} {
		if got := Compare(pageOf(c.before), pageOf(c.after)).Summary(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestText(t *testing.T) {
	before, after := pageOf("## A/1/2/3/4/5/6/7/8//## Gone/g/"), pageOf("## A/one/2/3/4/5/6/7/eight/")
	before.Tags, before.Summary = []string{"a", "b"}, "old"
	after.Tags, after.Summary = []string{"b", "c"}, "new"
	want := pageOf("@@ frontmatter/- tags: a/+ tags: c/- reasoning_summary: old/+ reasoning_summary: new/" +
		"@@ changed: A/  ## A/- 1/+ one/  2/  3/…/  6/  7/- 8/+ eight/@@ removed: Gone/- ## Gone/- g/").Body
	diff := Compare(before, after)
	if diff.Text() != want || !slices.Equal(diff.Removed(), []string{"Gone"}) {
		t.Errorf("removed %q, text:\n%s", diff.Removed(), diff.Text())
	}
}

func TestStampsAreNoChange(t *testing.T) {
	pushed := &page.Page{Author: "ana", Agent: "claude", Created: time.Unix(1, 0), Updated: time.Unix(2, 0), Body: "a\n"}
	if diff := Compare(pushed, pageOf("a")); len(diff.Fields)+len(diff.Sections) > 0 {
		t.Errorf("got %+v", diff)
	}
}

func TestAMissingPage(t *testing.T) {
	if added, removed := Compare(nil, pageOf("## A/")).Summary(), Compare(pageOf("## A/"), nil).Summary(); added != "+ A" || removed != "- A" {
		t.Errorf("got %q and %q", added, removed)
	}
}
