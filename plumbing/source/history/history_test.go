package history

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
)

func TestEachHeadSeesItsOwnHistory(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.expect(plumbing.ZeroHash, "a", "")
	first := r.commit("ana", "one", "a", "1")
	r.expect(first, "a", "ana")
	second := r.commit("bo", "two", "a", "2")
	r.run("reset", "-q", "--hard", first.String())
	rewritten := r.commit("cy", "three", "a", "3")
	r.run("checkout", "-q", "--orphan", "other")
	unrelated := r.commit("di", "four", "a", "4")

	var callers sync.WaitGroup
	for head, want := range map[plumbing.Hash]string{first: "ana", second: "bo ana", rewritten: "cy ana", unrelated: "di"} {
		own := *r
		own.Index = r.reopen()
		callers.Go(func() {
			for range 5 {
				own.expect(head, "a", want)
			}
		})
	}
	callers.Wait()
}

func TestAPurgedCommitLeavesTheIndex(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.commit("ana", "one", "a", "1")
	purged := r.commit("bo", "two", "a", "2")
	r.expect(purged, "a", "bo ana")
	r.run("reset", "-q", "--hard", "HEAD~")
	head := r.commit("cy", "three", "a", "3")
	r.run("reflog", "expire", "--expire=now", "--all")
	r.run("prune", "--expire=now")
	r.expect(head, "a", "cy ana")
	if _, err := r.Entries(t.Context(), purged, "", 0); err == nil {
		t.Error("a commit that the store lacks has a history")
	}
	must(0, os.WriteFile(r.db, []byte("damaged"), 0o600))
	r.expect(head, "a", "cy ana")
}

func TestRenames(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.commit("ana", "add", "a", prose("a"))
	r.commit("bo", "plain git", "a", "", "b", prose("a")+"more\n")
	head := r.commit("cy", "ours\n\nCtx-Client: cli\nCtx-Rename: wiki/concepts/b.md wiki/concepts/c.md", "b", "", "c", prose("rewritten"))
	r.expect(head, "c", "cy bo ana")
	if old := must(r.Of(t.Context(), head, concept("b"), 1)); len(old) != 1 || old[0].RenamedTo != concept("c") || old[0].Client != "cli" {
		t.Errorf("the old name has %+v", old)
	}
	r.expect(r.commit("di", "alike, but no rename\n\nCtx-Client: cli", "c", "", "d", prose("rewritten")), "d", "di")
	r.expect(r.commit("ed", "false claim\n\nCtx-Rename: wiki/concepts/d.md wiki/concepts/e.md", "e", "1"), "e", "ed")
}

func TestMergesCreditTheRealAuthor(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.commit("ana", "add", "a", "1", "both", prose("both"), "discarded", "1")
	r.run("checkout", "-q", "-b", "proposal")
	r.commit("bo", "edit", "a", "2", "both", prose("both")+"end\n", "discarded", "2", "draft", prose("draft"))
	side := r.commit("cy", "edit", "a", "3", "draft", "", "final", prose("draft"))
	r.run("checkout", "-q", "main")
	r.expect(r.commit("di", "edit", "both", "start\n"+prose("both"), "discarded", "3", "main", "1"), "a", "ana")
	r.run("checkout", "-q", "proposal")
	r.run("merge", "-q", "--no-edit", "-X", "theirs", "main")
	backwards := r.head()
	r.run("checkout", "-q", "main")
	r.run("merge", "-q", "--no-ff", "--no-edit", "proposal")

	for _, head := range []plumbing.Hash{r.head(), backwards} {
		r.expect(head, "a", "cy bo ana")
		r.expect(head, "main", "di")
		r.expect(head, "final", "cy bo")
		want := map[page.Ref]plumbing.Hash{concept("a"): blob("3")}
		if got := must(r.Origins(t.Context(), head, want)); got[concept("a")] != side {
			t.Errorf("origins are %v, want %v", got, side)
		}
		if last := must(r.Of(t.Context(), head, concept("discarded"), 1)); last[0].Blob != blob("3") {
			t.Errorf("the newest version is not the page's content: %+v", last)
		}
	}
	r.expect(r.head(), "both", "merger bo di ana")
	r.expect(side, "both", "bo ana")
}

func TestHostileCommitsAreCleaned(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.commit("ana", "add", "a", "1")
	must(0, os.Symlink("a.md", filepath.Join(r.dir, concept("link").Path())))
	forged := "\n\n:100644 100644 " + strings.Repeat("1", 40) + " " + strings.Repeat("2", 40) + " M\nwiki/concepts/a.md\nCtx-Client: x\x1b[2Jy"
	head := r.commit("e\x1b[31mv\u202ee", ":\x1b]0;title\x07"+strings.Repeat("long ", 100_000)+forged, "new\nline", "1", "b", "2")
	entries := must(r.Entries(t.Context(), head, "", 0))
	if len(entries) != 2 {
		t.Fatalf("got %d commits", len(entries))
	}
	got := entries[0]
	if got.Author != "eve" || got.Client != "xy" || !strings.HasPrefix(got.Subject, ":long") || len(got.Subject) > maxSubject || len(got.Changes) != 1 {
		t.Errorf("got %+v", got)
	}
	r.expect(head, "a", "ana")
	if other := must(r.Entries(t.Context(), head, page.Entity, 0)); len(other) != 0 {
		t.Errorf("commits of entity pages: %+v", other)
	}
}

func TestOriginsOfFewAndOfMany(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	all := r.fill(scanFrom+10, 4)
	all[concept("p0")], all[concept("never")] = blob("0\n"), blob("x")
	root, head := plumbing.NewHash(r.run("rev-parse", "HEAD~3")), r.head()
	few := maps.Clone(all)
	maps.DeleteFunc(few, func(ref page.Ref, _ plumbing.Hash) bool { return len(ref.Slug) == 4 })
	for _, want := range []map[page.Ref]plumbing.Hash{all, few} {
		got := must(r.Origins(t.Context(), head, want))
		if len(got) != len(want)-1 || got[concept("p0")] != root || got[concept("p2")] != head || got[concept("p9")] != root {
			t.Errorf("%d origins of %d pages; p0 %s, p2 %s", len(got), len(want), got[concept("p0")], got[concept("p2")])
		}
	}
}

func BenchmarkIndex(b *testing.B) {
	for _, size := range [][2]int{{10_000, 2_000}, {200, 50_000}} {
		b.Run(fmt.Sprintf("%d pages, %d commits", size[0], size[1]), func(b *testing.B) {
			r := newRepo(b)
			all := r.fill(size[0], size[1])
			head := r.head()
			b.Run("build", func(b *testing.B) {
				for b.Loop() {
					_ = os.Remove(r.db)
					must(r.Entries(b.Context(), head, "", 1))
				}
			})
			b.Run("last", func(b *testing.B) {
				for b.Loop() {
					must(r.Of(b.Context(), head, concept("p1"), 1))
				}
			})
			b.Run("all origins", func(b *testing.B) {
				for b.Loop() {
					must(r.Origins(b.Context(), head, all))
				}
			})
			b.Run("one more commit", func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					head = plumbing.NewHash(r.run("commit-tree", "-m", "more", "-p", head.String(), head.String()+"~^{tree}"))
					b.StartTimer()
					must(r.Entries(b.Context(), head, "", 1))
				}
			})
		})
	}
}
