package tests

import (
	"testing"

	"gitctx/tests/testkit"
)

const routeCode = "package depot\n\nfunc PlanRoute() int { return 1 }\n\ntype Van struct{}\n\nfunc (Van) LoadUp() {}\n"

func TestImportedDecisionIsRecalledWithOnlyItsLosersRejected(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	ana.WriteFile("depot/route.go", routeCode)
	ana.WriteFile("adr/0001-fleet.rst", "Fleet\n=====\n\n:Date: 05/06/2022\n\nConsidered Options\n------------------\n\n* Lorries\n* Bikes\n\n"+
		"Decision\n--------\n\nChosen option: Bikes, because ``PlanRoute`` favours lanes.\n")
	testkit.Contains(t, ana.Ctx("import", "adr"), "1 new", `the date "05/06/2022" is unclear`)
	for _, told := range []string{ana.Ctx("why", "depot/route.go"), recalledFor(t, ana, "s", "depot/route.go")} {
		testkit.Contains(t, told, "0001-fleet", "Names: PlanRoute", "Rejected: Lorries")
		testkit.Lacks(t, told, "Rejected: Bikes")
	}
}

func TestImportAgainKeepsAnchorsAndLearnsOfASuccessor(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	ana.WriteFile("depot/route.go", routeCode)
	ana.WriteFile("adr/0001-vans.md", "# Vans\n\nStatus: accepted\n\nWe deliver by van.\n")
	ana.WriteFile("adr/0002-bikes.adoc", "= Bikes\n\nWe deliver by bike.\n")
	ana.Commit("Decide")
	ana.Ctx("import", "adr")
	ana.Ctx("verify", "0002-bikes", "--code", "depot/route.go#PlanRoute")
	ana.Replace("adr/0001-vans.md", "accepted", "Superceded by ADR-2")
	testkit.Contains(t, ana.Ctx("import", "adr"), "2 updated")
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/0002-bikes.md"), "supersedes:\n  - 0001-vans", "route.go#PlanRoute", "fingerprint:")
	testkit.Contains(t, ana.Ctx("import", "adr"), "2 unchanged")
}

func TestImportCreditsTheWriterAfterSeveralMoves(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	const text = "\n\nEach van leaves the depot at six.\nIt is loaded the night before.\nThe driver checks the tyres.\n"
	ana.WriteFile("vans.md", "# Vans"+text)
	ana.Git("add", "vans.md")
	ana.Git("commit", "-m", "Write", "--author", "Ida <ida@example.com>", "--date", "2018-02-03T00:00:00Z")
	for _, move := range [][2]string{{"vans.md", "notes/1-vans.md"}, {"notes/1-vans.md", "docs/adr/2-vans.md"}} {
		ana.Remove(move[0])
		ana.WriteFile(move[1], "# "+move[1]+text)
		ana.Commit("Move")
	}
	ana.Remove("docs/adr/2-vans.md")
	ana.Commit("Lose it")
	ana.Git("revert", "--no-edit", "HEAD")
	ana.Ctx("import", "docs/adr")
	testkit.Contains(t, ana.ReadFile(".contexo/wiki/concepts/2-vans.md"), "author: Ida\n", "created: 2018-02-03")
}

func TestNamesInProseFindAPageAndNeverMakeItStale(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	ana.WriteFile("src/depot/route.go", routeCode)
	ana.Commit("Plan routes")
	for slug, name := range map[string]string{
		"by-path": "src/depot/route.go", "by-ending": "depot/route.go", "by-member": "Van.LoadUp", "by-folder": "src/depot/",
		"other-member": "LoadUp", "other-file": "old/route.go",
	} {
		ana.Write(slug, "concept", "See `"+name+"`.")
	}
	testkit.Equal(t, judgedSlugs(ana, "why", "src/depot/route.go"), "by-ending by-path by-member by-folder")

	ana.Git("mv", "src/depot/route.go", "src/plan.go")
	testkit.Contains(t, ana.Ctx("why", "src/plan.go"), "by-path")
	ana.Commit("Move")
	ana.Git("mv", "src/plan.go", "planner.go")
	ana.Commit("Move again")
	told := recalledFor(t, ana, "s", "planner.go")
	testkit.Contains(t, told, "by-path", "by-member")
	testkit.Lacks(t, told, "by-folder", "other-")
	testkit.Contains(t, ana.Ctx("stale", "--check"), "No stale pages")

	// A new file takes the name over.
	ana.WriteFile("src/depot/route.go", "package depot\n")
	testkit.Lacks(t, ana.Ctx("why", "planner.go"), "by-path")
}
