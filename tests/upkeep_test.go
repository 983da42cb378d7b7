package tests

import (
	"os"
	"testing"

	"github.com/gofrs/flock"

	"gitctx/plumbing/text/secrets/secretstest"
	"gitctx/tests/testkit"
)

func TestMisplacedNotesAreNamedAndNeverDeleted(t *testing.T) {
	_, ana, _ := sharingPlan(t)
	notes := []string{"todo.md", "wiki/overview.md", "wiki/concept/typo.md", "wiki/entities/stripe.markdown", "raw/ideas.txt", "wiki/concepts/SHOUT.MD"}
	for _, note := range notes {
		ana.WriteFile(".contexo/"+note, "Only here.\n")
	}
	ana.WriteFile(".contexo/wiki/concepts/billing/nested.md", "Only here.\n")
	ana.WriteFile(".contexo/.obsidian/app.json", "{}")
	ana.WriteFile(".contexo/wiki/.DS_Store", "")
	for _, args := range [][]string{{"status"}, {"status", "--json"}, {"push"}, {"lint"}, {"detach", "--purge"}} {
		t.Log(args)
		said := ana.Try(args...).Output()
		testkit.Contains(t, said, append(notes, "wiki/concepts/billing")...)
		testkit.Lacks(t, said, "obsidian", "DS_Store", "_pending", "npmignore")
	}
	testkit.Contains(t, ana.Agent().Call("ctx_status", nil), notes...)
	ana.Ctx("pull", "--full")
	ana.Remove(".git/contexo/objects")
	testkit.Contains(t, ana.Try("doctor", "--repair").Output(), "Rebuilt the store")
	for _, note := range notes {
		testkit.Equal(t, ana.ReadFile(".contexo/"+note), "Only here.\n")
	}
}

func TestDoctorNamesWhatStopsAWrite(t *testing.T) {
	t.Parallel()
	ana := testkit.NewTeam(t).Join("ana")
	// The wrong kind of file stops root too, which a mode would not.
	for path, check := range map[string]string{
		".git/contexo/ctx/lock": "lock", ".contexo/.sync/staging": "access", ".contexo/wiki/analyses": "access",
	} {
		t.Run(path, func(t *testing.T) {
			ana := ana.For(t)
			ana.Remove(path)
			if check == "lock" {
				testkit.Equal(t, os.Mkdir(ana.Path(path), 0o755), nil)
			} else {
				ana.WriteFile(path, "")
			}
			defer ana.Remove(path)
			ana.WithInput("Postgres.\n").Fails(1, "write", "queue", "--type", "analysis")
			testkit.Contains(t, diagnose(t, ana, check).Detail, path)
		})
	}
	ana.Ctx("doctor")
}

func TestCredentialsAreScannedForWithoutTheLock(t *testing.T) {
	_, ana, _ := sharingPlan(t)
	secret := secretstest.Credentials(1)[0].Text
	lock := flock.New(ana.Path(".git/contexo/ctx/lock"))
	testkit.Equal(t, lock.Lock(), nil)
	defer lock.Close()
	// A scan under the lock could not have reached its verdict.
	testkit.Contains(t, ana.WithInput(secret).Fails(1, "write", "leak", "--type", "concept"), "credential")
	testkit.Contains(t, ana.Agent().Fails("ctx_edit_page", replaceInPlan("Owner", secret)), "credential")
	testkit.Contains(t, ana.Try("doctor").Output(), "another git-ctx process holds")
}

func TestRepairKeepsProposalsInReview(t *testing.T) {
	t.Parallel()
	for _, lost := range []string{"objects", "refs", "HEAD"} {
		t.Run(lost, func(t *testing.T) {
			r := newReview(t)
			r.ana.Replace(reviewedFile, "Seven", "Ten")
			r.ana.Write("taxes", "concept", "By country.\n")
			branch := proposePages(r.ana)
			captureExchange(r.ana, "s1", "why two invoices?", "Proration.")
			r.ana.Remove(".git/contexo/" + lost)
			testkit.Contains(t, r.ana.Try("doctor", "--repair").Output(), "Rebuilt the store")
			testkit.Equal(t, standing(r.ana), "proposed: billing taxes")
			testkit.Contains(t, r.ana.ReadFile(buffersDir+"s1.jsonl"), "why two invoices?")
			r.ana.Ctx("push", "--yes")
			testkit.Lacks(t, r.team.Git("log", "-p", "notes"), "Ten days", "taxes.md")
			r.merge(branch, "--squash", true)
			r.ana.Ctx("pull")
			testkit.Equal(t, standing(r.ana), "")
		})
	}
}
