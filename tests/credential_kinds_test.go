package tests

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"gitctx/plumbing/text/secrets/secretstest"
	"gitctx/tests/testkit"
)

func TestEveryKindOfCredentialIsRefusedInBodyMetadataAndMessage(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t)
	dev := team.Join("dev")
	dev.Write("clean", "concept", "Nothing secret.\n")
	for _, c := range secretstest.Credentials(7) {
		t.Run(c.Kind, func(t *testing.T) {
			dev := dev.For(t)
			for _, refusal := range []string{
				dev.WithInput("We use "+c.Text+" for now.\n").Fails(1, "write", "leak", "--type", "concept"),
				dev.WithInput("Fine.\n").Fails(1, "write", "leak", "--type", "concept", "--summary", "Set "+c.Text),
				dev.Fails(1, "push", "-m", "Rotate "+c.Text),
			} {
				testkit.Contains(t, refusal, "credential")
				testkit.Lacks(t, refusal, c.Secret)
			}
		})
	}
	testkit.Equal(t, dev.Exists(".contexo/wiki/concepts/leak.md"), false)
	testkit.Equal(t, team.Git("for-each-ref", "refs/ctx/main"), "")
}

func TestAPasswordInANoteIsRefusedAndAHashIsNot(t *testing.T) {
	t.Parallel()
	dev := testkit.NewTeam(t).Join("dev")
	password := fmt.Sprint("Summer", 2024, "!")
	for _, form := range []string{
		"| Service | Password |\n|---|---|\n| Grafana | %s |\n",
		"Staging\n\n- **Password:** `%s`\n",
		"Staging\n\nAsk nobody: the password for Grafana is %s.\n",
		"Staging\n\nmysql -u root -p%s shop\n",
	} {
		refusal := dev.WithInput(fmt.Sprintf(form, password)).Fails(1, "write", "staging", "--type", "concept")
		testkit.Contains(t, refusal, "credential")
		testkit.Lacks(t, refusal, password)
	}
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte("release")))
	dev.Write("staging", "concept", "The commit that broke auth: "+hash[:40]+"\n\npublic key: "+hash+"\n\npassword: ${DB_PASSWORD}\n")
	dev.Ctx("push", "--yes")
}
