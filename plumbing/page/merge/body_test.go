package merge

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gitctx/plumbing/page"
)

// text is a page whose body is written with "/" for a newline.
func text(body string) *page.Page { return &page.Page{Body: strings.ReplaceAll(body, "/", "\n")} }

func TestCleanMerges(t *testing.T) {
	for _, c := range []struct{ name, base, mine, theirs, want string }{
		{"different sections that touch", "## A/a/## B/b/", "## A/mine/## B/b/", "## A/a/## C/b/", "## A/mine/## C/b/"},
		{"both add a section", "## A/a/", "## A/a//## M/m/", "## A/a//## T/t/", "## A/a//## T/t//## M/m/"},
		{"both add a section, no final newline", "## A/a", "## A/a//## M/m", "## A/a//## T/t", "## A/a//## T/t//## M/m"},
		{"both add to an empty page", "", "## M/m/", "## T/t/", "## T/t//## M/m/"},
		{"a section and a bullet", "## A/- a/", "## A/- a//## M/m/", "## A/- a/- t/", "## A/- a/- t//## M/m/"},
		{"a subsection stays with its parent", "## A/a/", "## A/a//### M/m/", "## A/a//## T/t/", "## A/a//### M/m//## T/t/"},
		{"equal subheadings under new parents", "# P/", "# P/## M/### Pros/m/", "# P/## T/### Pros/t/", "# P/## T/### Pros/t//## M/### Pros/m/"},
		{"both add bullets", "- a/", "- a/- m/", "- a/- t/  more/", "- a/- t/  more/- m/"},
		{"both add the same bullet among others", "- a/", "- a/- m/- x/", "- a/- x/- t/", "- a/- x/- t/- m/"},
		{"a nested bullet stays with its parent", "- a/", "- a/  - m/", "- a/- t/", "- a/  - m/- t/"},
		{"both add table rows", "|a|/", "|a|/|m|/", "|a|/|t|/", "|a|/|t|/|m|/"},
		{"both add paragraphs", "a/", "a//m/", "a//t/", "a//t//m/"},
		{"a paragraph and a bullet", "- a/", "- a/- m/", "- a//t/", "- a/- m//t/"},
		{"both start a list", "## A/", "## A//- m/", "## A//- t/", "## A//- t/- m/"},
		{"both add one heading with bullets", "a/", "a//## N/- m/", "a//## N/- t/", "a//## N/- t/- m/"},
		{"the same section in different places", "## A/a//## B/b/", "## N/n//## A/a//## B/b/", "## A/a//## B/b//## N/n/", "## A/a//## B/b//## N/n/"},
		{"neighbouring bullets", "- a/- b/", "- m/- b/", "- a/- t/", "- m/- t/"},
		{"the same rewording and different bullets", "- use a queue/", "- use a queue now/- m/", "- use a queue now/- t/", "- use a queue now/- t/- m/"},
		{"overlapping deletions", "- a/- b/- c/", "- c/", "- a/- c/", "- c/"},
		{"a rename and an edit", "## A/one two three/", "## B/one two three/", "## A/one two three four/", "## B/one two three four/"},
		{"a removal beside an edit", "## A/a/## B/b/", "## A/m/## B/b/", "## A/a/", "## A/m/"},
		{"a move and an edit", "## A/a//## B/b//## C/c/", "## C/c//## A/a//## B/b/", "## A/a//## B/b//## C/t//### D/d/", "## C/t//### D/d//## A/a//## B/b/"},
		{"repeated headings", "## N/one a//## N/two b c/", "## N/two b c/", "## N/one a//## N/two b c d/", "## N/two b c d/"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := Pages(text(c.base), text(c.mine), text(c.theirs), Mine)
			if len(got.Conflicts) > 0 || got.Page.Body != text(c.want).Body {
				t.Errorf("got %q with conflicts %q, want %q", got.Page.Body, got.Conflicts, text(c.want).Body)
			}
			if swapped := Pages(text(c.base), text(c.theirs), text(c.mine), Mine); len(swapped.Conflicts) > 0 {
				t.Errorf("with the sides swapped: conflicts %q", swapped.Conflicts)
			}
		})
	}
}

func TestConflictsDecideOnlyTheirPart(t *testing.T) {
	for _, c := range []struct{ name, base, mine, theirs, where, favorMine, favorTheirs string }{
		{"one line", "## A/x/## B/b/", "## A/m/## B/b/", "## A/t/## B/new/", `section "A"`, "## A/m/## B/new/", "## A/t/## B/new/"},
		{"edit against removal", "## A/a//## B/- b/", "## A/m/", "## A/a//## B/- b/- t/", `section "B"`, "## A/m/", "## A/m//## B/- b/- t/"},
		{"edit against removed line", "- a/- b/", "- a/", "- a/- b t/", `section "(top of page)"`, "- a/", "- a/- b t/"},
		{"two answers under one new heading", "a/", "a//## D//m/", "a//## D//t/", `section "D"`, "a//## D//m/", "a//## D//t/"},
		{"two ends of one paragraph", "## A/a/", "## A/a/m/", "## A/a/t/", `section "A"`, "## A/a/m/", "## A/a/t/"},
		{"bullets in code", "## A/```/## no/```/", "## A/```/## no/- m/```/", "## A/```/## no/- t/```/", `section "A"`, "## A/```/## no/- m/```/", "## A/```/## no/- t/```/"},
		{"two renames", "## A/a/", "## M/a/", "## T/a/", `section "A"`, "## M/a/", "## T/a/"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for favor, want := range map[Favor]string{Mine: c.favorMine, Theirs: c.favorTheirs} {
				got := Pages(text(c.base), text(c.mine), text(c.theirs), favor)
				if len(got.Conflicts) != 1 || got.Conflicts[0].Where != c.where || got.Page.Body != text(want).Body {
					t.Errorf("favor %d: got %q with conflicts %q, want %q", favor, got.Page.Body, got.Conflicts, text(want).Body)
				}
			}
			if marked := Pages(text(c.base), text(c.mine), text(c.theirs), Markers).Page.Body; !HasMarkers(marked) {
				t.Errorf("no markers found in %q", marked)
			}
		})
	}
}

func TestHasMarkers(t *testing.T) {
	for body, want := range map[string]bool{
		"<<<<<<< HEAD/a/=======/b/>>>>>>> main/":       true,
		"a/>>>>>>> main/":                              true,
		"```/<<<<<<< HEAD/a/=======/>>>>>>> main/```/": false,
		"Title/=======/":                               false,
		"git writes <<<<<<< here/":                     false,
	} {
		if got := HasMarkers(text(body).Body); got != want {
			t.Errorf("HasMarkers(%q) = %v", body, got)
		}
	}
}

func TestThirtyTwoWritersOneAfterAnother(t *testing.T) {
	var sections []string
	for i := range 32 {
		sections = append(sections, fmt.Sprintf("## S%d/old/", i))
	}
	base := text(strings.Join(sections, "") + "## Log/- start/")
	server := base
	for i := range 32 {
		own := slices.Clone(sections)
		own[i] = fmt.Sprintf("## S%d/by %d/", i, i)
		result := Pages(base, text(strings.Join(own, "")+fmt.Sprintf("## Log/- start/- from %d/", i)), server, Mine)
		if server = result.Page; len(result.Conflicts) > 0 {
			t.Fatalf("writer %d: %q", i, result.Conflicts)
		}
	}
	if strings.Count(server.Body, "by ") != 32 || strings.Count(server.Body, "- from ") != 32 {
		t.Fatalf("edits are missing from %q", server.Body)
	}
}

func TestSettles(t *testing.T) {
	base := text("## A/x//## B/y//## C/z/")
	shown := text("## A/m1//## B/m2//## C/z/")
	theirs := text("## A/t1//## B/t2//## C/t3/")
	for written, want := range map[string]bool{
		"## A/m1//## B/m2//## C/z/":           false,
		"## A/m1//## B/m2//## C/z//## N/n/":   false,
		"## A/both//## B/m2//## C/z/":         false,
		"## A/both//## B/both//## C/z/":       true,
		"## A/t1//## B/t2//## C/z/":           true,
		"## A/m1/t1//## B/t2/m2//## C/z/":     true,
		"## B/both//## C/z/":                  true,
		"## A/both//## B/both//## C/unshown/": false,
		"## A/both//## B/both/":               false,
	} {
		if got := Settles(base, shown, text(written), theirs); got != want {
			t.Errorf("Settles(%q) = %v", written, got)
		}
	}
	if !Settles(nil, shown, text("both/"), theirs) || Settles(nil, shown, shown, theirs) {
		t.Error("two new pages are settled by a changed body, and only by that")
	}
}
