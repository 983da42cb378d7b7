package secretstest

import (
	"slices"
	"strings"
	"testing"
)

// A test that a secret is not echoed proves nothing unless the text had it.
func TestEachTextHoldsItsSecret(t *testing.T) {
	other := Credentials(2)
	for i, c := range Credentials(1) {
		if !strings.Contains(c.Text, c.Secret) || c.Secret == other[i].Secret || strings.Contains(c.Text, "\n") {
			t.Errorf("%s is not a line with a secret drawn from the seed", c.Kind)
		}
	}
	if !slices.Equal(other, Credentials(2)) {
		t.Error("one seed gives two sets")
	}
}
