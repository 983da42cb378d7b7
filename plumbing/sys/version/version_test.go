package version

import (
	"testing"
)

func TestNameIsTheLinkersOrElseDev(t *testing.T) {
	defer func(was string) { release = was }(release)
	for linked, want := range map[string]string{"": "dev", "v1.2.3": "v1.2.3"} {
		if release = linked; Name() != want {
			t.Errorf("got %q, want %q", Name(), want)
		}
	}
}
