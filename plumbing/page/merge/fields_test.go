package merge

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"gitctx/plumbing/page"
)

func day(n int) time.Time { return time.Date(2026, 7, n, 0, 0, 0, 0, time.UTC) }

func TestFieldsMergeOneByOne(t *testing.T) {
	base := &page.Page{
		Author: "ana", Agent: "claude", Created: day(1), Updated: day(1), Summary: "old",
		Tags: []string{"Keep", "drop"}, Related: []string{"r"},
		Code:  []page.Anchor{{Ref: "a.go", Commit: "1"}, {Ref: "b.go", Commit: "1"}},
		Extra: []page.Field{{Key: "status", YAML: "draft"}, {Key: "gone", YAML: "1"}},
	}
	handWritten := &page.Page{
		Summary: "new", Tags: []string{"keep", "both"}, Related: []string{"r", "m"},
		Code:  []page.Anchor{{Ref: "a.go"}, {Ref: "m.go"}},
		Extra: []page.Field{{Key: "status", YAML: "draft"}},
	}
	theirs := base.Clone()
	theirs.Agent, theirs.Updated = "codex", day(3)
	theirs.Tags, theirs.Related = []string{"Keep", "drop", "BOTH"}, []string{"t"}
	theirs.Code[0].Commit, theirs.Extra[0].YAML = "2", "done"
	want := &page.Page{
		Author: "ana", Agent: "codex", Created: day(1), Updated: day(3), Summary: "new",
		Tags: []string{"Keep", "BOTH"}, Related: []string{"t", "m"},
		Code:  []page.Anchor{{Ref: "a.go", Commit: "2"}, {Ref: "m.go"}},
		Extra: []page.Field{{Key: "status", YAML: "done"}},
	}
	if got := Pages(base, handWritten, theirs, Mine); len(got.Conflicts) > 0 || !reflect.DeepEqual(got.Page, want) {
		t.Errorf("got %+v with conflicts %q\nwant %+v", got.Page, got.Conflicts, want)
	}
}

func TestAFieldChangedDifferentlyConflicts(t *testing.T) {
	base := &page.Page{Summary: "old", Agent: "claude"}
	mine := &page.Page{Summary: "mine", Agent: "codex", Updated: day(3)}
	theirs := &page.Page{Summary: "theirs", Agent: "cursor", Updated: day(2)}
	got := Pages(base, mine, theirs, Theirs)
	if !slices.Equal(got.Conflicts, []Conflict{{"field reasoning_summary", "old", "mine", "theirs"}}) || got.Page.Summary != "theirs" || got.Page.Agent != "codex" {
		t.Errorf("got %+v with conflicts %q", got.Page, got.Conflicts)
	}
}

func TestTwoNewPages(t *testing.T) {
	theirs := &page.Page{Author: "ana", Created: day(2), Tags: []string{"a", "b"}, Body: "## A\n"}
	mine := &page.Page{Author: "bo", Created: day(1), Tags: []string{"B", "a"}, Body: "## A"}
	if got := Pages(nil, mine, theirs, Mine); len(got.Conflicts) > 0 || got.Page.Author != "ana" {
		t.Errorf("equal content: got %+v with conflicts %q", got.Page, got.Conflicts)
	}
	mine.Tags = []string{"a"}
	if got := Pages(nil, mine, theirs, Mine); len(got.Conflicts) != 1 {
		t.Errorf("different tags: got conflicts %q", got.Conflicts)
	}
	mine.Body = "## B\n"
	if got := Pages(nil, mine, theirs, Mine); len(got.Conflicts) != 1 || got.Page.Body != mine.Body {
		t.Errorf("different sections: got %+v with conflicts %q", got.Page, got.Conflicts)
	}
}
