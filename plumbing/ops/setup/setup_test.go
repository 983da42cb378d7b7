package setup_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/setup"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/files"
	wb "gitctx/tests/workbench"
)

func TestChooseTriesEachBasisInTurn(t *testing.T) {
	team := wb.NewTeam(t)
	ben := team.Clone("ben")
	expect := func(c *wb.Clone, options setup.Options, basis setup.Basis) *setup.Choice {
		t.Helper()
		choice := wb.Must(setup.Choose(t.Context(), c.Library, options))
		wb.Same(t, choice.Basis, fmt.Sprint(basis))
		return choice
	}
	wb.Same(t, expect(ben, setup.Options{}, setup.Undecided).Server.Embedded, "true")
	ana := team.Join("ana")
	ana.Write("plan", "Text.\n")
	ana.Push()
	expect(ana, setup.Options{}, setup.Kept)
	expect(ana, setup.Options{Local: true}, setup.Given)
	expect(ben, setup.Options{}, setup.FromOrigin)
	ben.WriteFile(host.TeamFile, fmt.Sprintf("remote = %q", filepath.Join(team.Dir, "elsewhere.git")))
	wb.Same(t, expect(ben, setup.Options{}, setup.FromTeamFile).NeedsYes, "true")
	wb.Same(t, files.Exists(ben.Home.Dir) || ben.Home.HasStore(), "false")
}

func TestInitKeepsThePagesThatItFinds(t *testing.T) {
	team, _, _ := wb.Pair(t, "Text.\n")
	cy, ctx := team.Clone("cy"), t.Context()
	cy.WriteFile(".contexo/wiki/concepts/notes.md", "Mine.\n")
	result := wb.Must(setup.Init(ctx, cy.Library, wb.Must(setup.Choose(ctx, cy.Library, setup.Options{}))))
	wb.Same(t, fmt.Sprint(result.Adopted, " ", wb.Slugs(result.Pulled.Added)), "1 plan")
	wb.Same(t, wb.Must(cy.Host.Git.Line(ctx, "status", "--porcelain")), "")

	wb.Refused(t, setup.CheckPurge(ctx, cy.Library), "notes.md")
	cy.Push()
	wb.Check(setup.CheckPurge(ctx, cy.Library))
	wb.Must(setup.Detach(ctx, cy.Library, true))
	wb.Same(t, files.Exists(cy.Home.Dir) || cy.Home.HasStore(), "false")
}

func TestRepairRebuildsAStoreAndKeepsUnpushedWork(t *testing.T) {
	_, ana, _ := wb.Pair(t, "Text.\n")
	verdict := func() setup.Verdict {
		checks, _ := setup.Examine(t.Context(), ana.Host.Root, source.Caller{})
		return checks[slices.IndexFunc(checks, func(c setup.Check) bool { return c.Name == "store" })].Verdict
	}
	ana.Replace("plan", "Text", "Better text")
	wb.Same(t, verdict(), "ok")
	ana.WriteFile(".git/contexo/"+store.LedgerRef, strings.Repeat("1", 40)+"\n")
	wb.Same(t, verdict(), "problem")

	wb.Same(t, wb.Must(setup.Repair(t.Context(), ana.Host.Root, source.Caller{})).Conflicts, "[]")
	wb.Same(t, verdict(), "ok")
	wb.Same(t, ana.Page("plan").Body, "Better text.\n")
	wb.Same(t, ana.Push().Count, "1")
}
