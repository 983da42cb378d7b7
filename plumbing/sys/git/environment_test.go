package git

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryLocalVariableOfGitIsClearedOrReplaced(t *testing.T) {
	out, err := In(t.TempDir()).Line(t.Context(), "rev-parse", "--local-env-vars")
	if err != nil {
		t.Fatal(err)
	}
	replaced := []string{"GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT"}
	for name := range strings.FieldsSeq(out) {
		if !slices.Contains(repositoryVariables, name) && !slices.Contains(replaced, name) {
			t.Errorf("%s would reach the store's git", name)
		}
	}
}
