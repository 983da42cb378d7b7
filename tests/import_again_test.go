package tests

import (
	"os"
	"testing"
	"time"

	"gitctx/tests/testkit"
)

const (
	decisionFile = "docs/adr/database.md"
	decisionPage = ".contexo/wiki/concepts/database.md"
)

func decide(m *testkit.Member, database string) {
	m.WriteFile(decisionFile, "# Database\n\nWe use "+database+".\n")
}

func commitDecision(m *testkit.Member, database string) {
	decide(m, database)
	m.Commit("Choose " + database)
}

// importGives imports a folder, and checks what the page then says.
func importGives(t *testing.T, m *testkit.Member, database string, args ...string) {
	t.Helper()
	m.Ctx(append([]string{"import"}, args...)...)
	testkit.Contains(t, m.ReadFile(decisionPage), "We use "+database+".")
}

func TestImportTakesOnlyANewerVersion(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := team.Join("ana", "--no-hooks")
	commitDecision(ana, "MySQL")
	ana.Git("push", "origin", "HEAD")
	ben := team.Join("ben", "--no-hooks")
	commitDecision(ana, "Postgres")
	ana.Git("push", "origin", "HEAD")
	share := func(database string) {
		t.Helper()
		importGives(t, ana, database, "docs/adr")
		ana.Ctx("push", "--yes")
		ben.Ctx("pull")
	}
	share("Postgres")

	testkit.Contains(t, ben.Ctx("import", "docs/adr"), "0 updated", "not known to follow")
	ben.Git("switch", "-c", "sibling")
	decide(ben, "Oracle")
	importGives(t, ben, "Postgres", "docs/adr")
	ben.Commit("Choose Oracle")
	importGives(t, ben, "Postgres", "docs/adr")
	ben.Git("switch", "-")
	ben.Git("fetch", "--depth=1", "origin")
	importGives(t, ben, "Postgres", "docs/adr")
	ben.Git("fetch", "--unshallow", "origin")

	// A revert is newer, and then the checkout that it leaves behind is older.
	ben.Git("pull", "--ff-only")
	commitDecision(ana, "SQLite")
	share("SQLite")
	ana.Git("push", "origin", "HEAD")
	ben.Git("pull", "--ff-only")
	commitDecision(ana, "Postgres")
	share("Postgres")
	importGives(t, ben, "Postgres", "docs/adr")
	importGives(t, ben, "SQLite", "docs/adr", "--force")
}

func TestImportFollowsOnesOwnUncommittedWork(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana", "--no-hooks")
	commitDecision(ana, "MySQL")
	decide(ana, "Postgres")
	importGives(t, ana, "Postgres", "docs/adr")
	ana.Git("stash")
	importGives(t, ana, "Postgres", "docs/adr")
	commitDecision(ana, "SQLite")
	importGives(t, ana, "SQLite", "docs/adr")
	decide(ana, "DuckDB")
	ana.Git("commit", "--amend", "-am", "Choose again")
	importGives(t, ana, "DuckDB", "docs/adr")
	ana.Git("reset", "--hard", "HEAD~")
	importGives(t, ana, "DuckDB", "docs/adr")
}

func TestImportFromAnOlderCopyOutsideGit(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana, ben := team.Join("ana", "--no-hooks"), team.Join("ben", "--no-hooks")
	save := func(m *testkit.Member, database string, age time.Duration) (folder string) {
		m.In(m.Home).WriteFile("vault/database.md", "---\ndate: 2020-01-01\n---\nWe use "+database+".\n")
		if err := os.Chtimes(m.Home+"/vault/database.md", time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
		return m.Home + "/vault"
	}
	for _, database := range []string{"MySQL", "Postgres"} {
		importGives(t, ana, database, save(ana, database, 0))
		ana.Ctx("push", "--yes")
	}
	ben.Ctx("pull")
	importGives(t, ben, "Postgres", save(ben, "Oracle", time.Hour))
	importGives(t, ben, "Postgres", save(ben, "MySQL", -time.Minute))
	importGives(t, ben, "SQLite", save(ben, "SQLite", -time.Minute))
}

func TestImportLeavesARemovedPageRemoved(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	ana := team.Join("ana", "--no-hooks")
	commitDecision(ana, "MySQL")
	ana.Git("push", "origin", "HEAD")
	staysRemoved := func(m *testkit.Member, slug string) {
		t.Helper()
		testkit.Contains(t, m.Ctx("import", "docs/adr"), "0 new, 0 updated", "git ctx restore "+slug)
	}
	ana.Ctx("import", "docs/adr")
	ana.Ctx("rm", "database")
	staysRemoved(ana, "database")
	ana.Ctx("restore", "database")
	ana.Ctx("push", "--yes")
	ana.Ctx("mv", "database", "storage")
	testkit.Contains(t, ana.Ctx("import", "docs/adr"), "1 unchanged")
	ana.Ctx("push", "--yes")
	ana.Ctx("rm", "storage")
	staysRemoved(ana, "storage")
	ana.Ctx("push", "--yes")

	ben := team.Join("ben", "--no-hooks")
	staysRemoved(ben, "storage")
	ben.Git("mv", decisionFile, "docs/adr/moved.md")
	staysRemoved(ben, "storage")
	ben.Ctx("restore", "storage")
	testkit.Contains(t, ben.Ctx("import", "docs/adr"), "1 unchanged")
	decide(ana, "Postgres")
	staysRemoved(ana, "storage")
	importGives(t, ana, "Postgres", "docs/adr", "--force")
}
