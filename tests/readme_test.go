package tests

import (
	"os"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

func TestQuickStartOfTheReadme(t *testing.T) {
	t.Parallel()
	readme, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, quickStart, _ := strings.Cut(string(readme), "\n## Quick start\n")
	quickStart, _, _ = strings.Cut(quickStart, "\n## ")
	blocks := strings.Split(quickStart, "```sh\n")[1:]
	testkit.Equal(t, len(blocks), 2)

	team := testkit.NewTeam(t)
	follow := func(name, block string) string {
		commands, _, _ := strings.Cut(block, "```")
		r := team.Clone(name).Run("sh", "-ec", commands)
		if r.Code != 0 {
			t.Fatalf("%s: exit %d\n%s", commands, r.Code, r.Output())
		}
		return r.Stdout
	}
	testkit.Contains(t, follow("ana", blocks[0]), "Pushed 1 page(s)")
	testkit.Contains(t, follow("ben", blocks[1]), "Pulled 1 page(s)", "trials (concept)", "We rejected trial prices.")
	testkit.Equal(t, team.Git("for-each-ref", "--format=%(refname)", "refs/heads"), "refs/heads/main\n")
}
