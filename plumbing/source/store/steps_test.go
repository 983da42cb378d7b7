package store_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/git"
	wb "gitctx/tests/workbench"
)

var (
	plan, goal = wb.Concept("plan"), wb.Concept("goal")
	// The head has the current version of plan.
	texts = map[string]string{"old": "Old.\n", "current": "Current.\n", "other": "Other.\n"}
)

func blob(name string) plumbing.Hash { return pagefiles.BlobHash([]byte(texts[name])) }

// newStore has a head, and no remote.
func newStore(t *testing.T) *store.Store {
	dir := wb.NewTeam(t).Dir
	at := &layout.Layout{Dir: filepath.Join(dir, "pages"), GitDir: filepath.Join(dir, "store"), Git: &git.Folder{Runner: git.In(dir)}}
	wb.Check(store.Create(t.Context(), at))
	s := store.New(at, pagefiles.New(at))
	apply(t, s, func(tx *store.Tx) {
		for _, text := range texts {
			wb.Must(tx.WriteBlob([]byte(text)))
		}
		wb.Must(tx.Follow("server", commit(tx, "current")))
		wb.Check(tx.Checkout(store.Local{Ref: plan}, blob("current")))
		tx.SetBase(plan, blob("current"))
	})
	return s
}

func commit(tx *store.Tx, version string) plumbing.Hash {
	tree := wb.Must(tx.EditTree(plumbing.ZeroHash, store.FileEdit{Path: plan.Path(), Blob: blob(version)}))
	return wb.Must(tx.WriteCommit(tree, tx.Head(), git.User{Name: "ana"}, version))
}

func apply(t *testing.T, s *store.Store, step func(*store.Tx)) {
	defer wb.Must(s.Lock(t.Context()))()
	failures := wb.Must(s.Update(t.Context(), func(tx *store.Tx) error { step(tx); return nil }, func(int, int) {}))
	wb.Same(t, failures, "[]")
}

// standing words a page's entry as it reads back from the disk.
func standing(s *store.Store, ref page.Ref) string {
	view := wb.Must(s.View())
	defer view.Close()
	e := wb.Must(view.Entry(ref))
	words := "none"
	for name := range texts {
		if blob(name) == e.Base {
			words = name
		}
	}
	for i, set := range []bool{e.Orphaned, e.Conflict, e.Removed, e.MovedTo == goal, e.Withheld != ""} {
		if set {
			words += " " + []string{"orphaned", "conflict", "removed", "moved", "withheld"}[i]
		}
	}
	return words
}

func TestEachStepFromEachStanding(t *testing.T) {
	remove := func(to page.Ref) func(*store.Tx) {
		return func(tx *store.Tx) { wb.Must(tx.Remove(wb.Must(tx.Local(plan)), to)) }
	}
	steps := map[string]func(*store.Tx){
		"SetBase":       func(tx *store.Tx) { tx.SetBase(plan, blob("other")) },
		"AdvanceBase":   func(tx *store.Tx) { tx.AdvanceBase(plan, blob("other")) },
		"AdvanceToNone": func(tx *store.Tx) { tx.AdvanceBase(plan, plumbing.ZeroHash) },
		"InheritBase":   func(tx *store.Tx) { tx.InheritBase(plan, tx.Standing(plan)) },
		"Orphan":        func(tx *store.Tx) { tx.Orphan(plan) },
		"MarkConflict":  func(tx *store.Tx) { tx.MarkConflict(plan) },
		"Withhold":      func(tx *store.Tx) { tx.Withhold(plan, "too large") },
		"EndRename":     func(tx *store.Tx) { tx.EndRename(plan) },
		"Put":           func(tx *store.Tx) { wb.Check(tx.Put(wb.Must(tx.Local(plan)), []byte("Mine.\n"))) },
		"Remove":        remove(page.Ref{}),
		"Move":          remove(goal),
	}
	// Each standing is reached from a base and a step. A step that is not listed leaves it as it is.
	type outcomes = map[string]string
	s := newStore(t)
	for _, from := range []struct {
		base, step, is string
		after          outcomes
	}{
		{"current", "Put", "current", outcomes{"InheritBase": "none", "Remove": "current removed", "Move": "current removed moved"}},
		{"old", "Put", "old", outcomes{"Orphan": "old orphaned", "MarkConflict": "old conflict", "Withhold": "old withheld", "Remove": "old removed", "Move": "old removed moved"}},
		{"", "Put", "none", outcomes{"MarkConflict": "none conflict", "Withhold": "none withheld"}},
		{"", "MarkConflict", "none conflict", outcomes{"InheritBase": "none", "Withhold": "none withheld", "Remove": "none", "Move": "none"}},
		{"old", "Orphan", "old orphaned", outcomes{"MarkConflict": "old orphaned conflict", "Withhold": "old orphaned withheld", "Remove": "old orphaned removed", "Move": "old orphaned removed moved"}},
		{"old", "MarkConflict", "old conflict", outcomes{"InheritBase": "old", "Orphan": "old orphaned conflict", "Withhold": "old withheld", "Remove": "old conflict removed", "Move": "old conflict removed moved"}},
		{"old", "Withhold", "old withheld", outcomes{"InheritBase": "old", "Orphan": "old orphaned withheld", "MarkConflict": "old conflict", "Remove": "current removed", "Move": "old removed moved withheld"}},
		{"old", "Remove", "old removed", outcomes{
			"AdvanceBase": "other removed", "InheritBase": "old", "Orphan": "old orphaned removed", "MarkConflict": "old conflict removed",
			"Withhold": "old removed withheld", "Put": "old", "Move": "old removed moved",
		}},
		{"old", "Move", "old removed moved", outcomes{
			"AdvanceBase": "other removed moved", "InheritBase": "old", "Orphan": "old orphaned removed moved", "MarkConflict": "old conflict removed moved",
			"Withhold": "old removed moved withheld", "EndRename": "old removed", "Put": "old", "Remove": "old removed",
		}},
	} {
		always := outcomes{"SetBase": "other", "AdvanceBase": "other", "AdvanceToNone": "none"}
		for name, step := range steps {
			apply(t, s, func(tx *store.Tx) {
				if tx.SetBase(plan, plumbing.ZeroHash); from.base != "" {
					tx.SetBase(plan, blob(from.base))
				}
				steps[from.step](tx)
			})
			wb.Same(t, standing(s, plan), from.is)
			apply(t, s, step)
			if got, want := standing(s, plan), cmp.Or(from.after[name], always[name], from.is); got != want {
				t.Errorf("%s from %q gives %q, want %q", name, from.is, got, want)
			}
		}
	}
}

func TestRenameOfARenameKeepsItsOrigin(t *testing.T) {
	s, middle := newStore(t), wb.Concept("middle")
	for _, move := range [][2]page.Ref{{plan, middle}, {middle, goal}} {
		apply(t, s, func(tx *store.Tx) {
			file := wb.Must(tx.Local(move[0]))
			wb.Check(tx.Put(store.Local{Ref: move[1]}, file.Data))
			wb.Same(t, wb.Must(tx.Remove(file, move[1])), "true")
		})
	}
	wb.Same(t, standing(s, plan)+"; "+standing(s, middle), "current removed moved; none")
}

func TestStepsOfTheHead(t *testing.T) {
	s := newStore(t)
	expect := func(want string, step func(*store.Tx)) {
		t.Helper()
		apply(t, s, step)
		v := wb.Must(s.View())
		defer v.Close()
		wb.Same(t, fmt.Sprintf("%s: base %s, epoch %d, stranded %t, pulled %t, proposal %q",
			v.Remote(), standing(s, plan), v.Epoch(), v.Stranded(), v.LastPull() == v.Head(), v.Proposal(plan).Branch), want)
	}
	propose := func(tx *store.Tx) { tx.Propose(plan, store.Proposed{Branch: "topic", Blob: blob("other")}) }
	var first plumbing.Hash
	expect(`server: base current, epoch 0, stranded false, pulled true, proposal ""`, func(tx *store.Tx) { first = tx.Head(); tx.RecordPull() })
	expect(`server: base current, epoch 0, stranded false, pulled false, proposal ""`, func(tx *store.Tx) { wb.Must(tx.Follow("server", commit(tx, "other"))) })
	expect(`server: base current, epoch 0, stranded false, pulled false, proposal "topic"`, func(tx *store.Tx) { propose(tx); tx.FindEmpty("server") })
	expect(`server: base current, epoch 0, stranded false, pulled false, proposal ""`, func(tx *store.Tx) { tx.EndProposal(plan) })
	expect(`server: base current, epoch 1, stranded false, pulled true, proposal ""`, func(tx *store.Tx) { wb.Check(tx.LeaveHistory(first)) })
	expect(`server: base current, epoch 1, stranded true, pulled true, proposal ""`, func(tx *store.Tx) { propose(tx); tx.FindEmpty("new") })
	expect(`new: base none, epoch 2, stranded false, pulled true, proposal ""`, func(tx *store.Tx) { wb.Check(tx.Restart("new")) })
}
