package source_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/source/store"
	wb "gitctx/tests/workbench"
)

const plan = "## Limit\n\nTen.\n\n## Owner\n\nNobody.\n"

func TestSourceOutsideAnyRepositoryPushesAndPulls(t *testing.T) {
	team, ana, _ := wb.Pair(t, plan)
	wb.Check(os.WriteFile(filepath.Join(team.Dir, ".gitconfig"), []byte("[user]\nname = cy\nemail = cy@example.com\n"), 0o644))
	s, ctx := team.Mount("personal", false), t.Context()
	_, err := s.Git.Run(ctx, "rev-parse")
	wb.Refused(t, err, "not a git repository")

	applied := wb.Must(s.Update(ctx, func(tx *store.Tx) error {
		return tx.Put(store.Local{Ref: wb.Concept("notes")}, []byte("From nowhere.\n"))
	}))
	wb.Same(t, applied, "{[] }")
	wb.Same(t, wb.Slugs(wb.Must(s.Catalog.Search(ctx, catalog.Query{Text: "nowhere"}))), "notes")
	wb.Same(t, wb.Must(s.Find("NOTES", "")).Path(), "wiki/concepts/notes.md")

	wb.Push(t, s)
	ana.Pull()
	wb.Same(t, ana.Page("notes").Author, "cy")
}

func TestFailedUpdateChangesNothing(t *testing.T) {
	_, ana, _ := wb.Pair(t, plan)
	_, err := ana.Home.Update(t.Context(), func(tx *store.Tx) error {
		wb.Must(tx.Remove(wb.Must(tx.Local(wb.Concept("plan"))), page.Ref{}))
		return errors.New("second thoughts")
	})
	wb.Refused(t, err, "second thoughts")
	wb.Same(t, ana.Page("plan").Body, plan)
	wb.Same(t, ana.Push().Count, "0")
}

func TestFindWantsOnePage(t *testing.T) {
	ana := wb.NewTeam(t).Join("ana")
	for _, file := range []string{"concepts/Stripe.md", "entities/stripe.md", "concepts/plan.md"} {
		ana.WriteFile(".contexo/wiki/"+file, "Text.\n")
	}
	for name, want := range map[string]string{
		"PLAN": "wiki/concepts/plan.md", "wiki/concepts/stripe.md": "wiki/concepts/Stripe.md", ".contexo/wiki/entities/STRIPE.md": "wiki/entities/stripe.md",
	} {
		wb.Same(t, wb.Must(ana.Home.Find(name, "")).Path(), want)
	}
	for name, cause := range map[string]string{"STRIPE": "as concept and as entity", "none": "no page", "../plan": "invalid slug"} {
		_, err := ana.Home.Find(name, "")
		wb.Refused(t, err, cause)
	}
}

func TestResolvingKeepsTheirOtherSections(t *testing.T) {
	for favor, limit := range map[merge.Favor]string{merge.Mine: "Five", merge.Theirs: "Twenty"} {
		_, ana, ben := wb.Pair(t, plan)
		ben.Write("plan", "## Limit\n\nTwenty.\n\n## Owner\n\nBen.\n")
		ben.Push()
		ana.Replace("plan", "Ten", "Five")
		ana.Pull()
		conflict := wb.Must(source.Conflicts(t.Context(), ana.Home))[0]
		wb.Same(t, conflict.Kind, string(source.BothEdited))
		wb.Refused(t, source.ResolveWith(t.Context(), ana.Home, conflict, conflict.Marked), "conflict markers")
		wb.Refused(t, new(source.Shown).Resolve(t.Context(), ana.Home, conflict.Ref, merge.Mine), "not been shown")

		wb.Check(source.Resolve(t.Context(), ana.Home, conflict, favor))
		wb.Same(t, ana.Page("plan").Body, "## Limit\n\n"+limit+".\n\n## Owner\n\nBen.\n")
		wb.Same(t, len(wb.Must(source.Conflicts(t.Context(), ana.Home))), "0")
	}
}

func TestLateSaveIsDriftUntilItIsMerged(t *testing.T) {
	ana, ref := wb.NewTeam(t).Join("ana"), wb.Concept("plan")
	ana.Write("plan", plan)
	opened := string(wb.Must(ana.Home.Files.Read(ref)))
	ana.Write("plan", strings.Replace(plan, "Ten", "Twenty", 1))
	drift := func() *catalog.Drift {
		wb.Must(ana.Home.Files.Scan())
		return wb.Must(ana.Home.Drift(t.Context()))[ref.Path()]
	}
	wb.Same(t, drift(), "<nil>")

	ana.WriteFile(".contexo/"+ref.Path(), strings.Replace(opened, "Nobody", "Ana", 1))
	wb.Same(t, drift().Summary, "Twenty.")
	wb.Check(os.WriteFile(ana.Home.CachePath("late-saves"), []byte("damaged"), 0o644))
	wb.Same(t, drift().LateSave, "true")

	wb.Check(ana.Home.MergeLateSaves(t.Context()))
	wb.Same(t, ana.Page("plan").Body, "## Limit\n\nTwenty.\n\n## Owner\n\nAna.\n")
	wb.Same(t, drift(), "<nil>")
}
