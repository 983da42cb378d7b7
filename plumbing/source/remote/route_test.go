package remote

import "testing"

func TestSameRepositoryIgnoresOnlyTheTransport(t *testing.T) {
	for other, want := range map[string]bool{
		"git@example.com:acme/api.git":            true,
		"ssh://git@Example.com:2222/acme/api":     true,
		"https://ana@example.com/acme/api/":       true,
		"git@example.com:ana/api.git":             false,
		"https://mirror.example.com/acme/api.git": false,
		"https://example.com:8443/acme/api.git":   false,
		"/acme/api.git":                           false,
	} {
		if got := sameRepository("https://example.com/acme/api.git", other); got != want {
			t.Errorf("%s: got %v, want %v", other, got, want)
		}
	}
}
