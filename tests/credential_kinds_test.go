package tests

import (
	"testing"

	"gitctx/plumbing/secrets/secretstest"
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
