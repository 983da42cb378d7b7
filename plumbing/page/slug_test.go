package page_test

import (
	"strings"
	"testing"

	"gitctx/plumbing/page"
)

func TestSlugsOfAnyScript(t *testing.T) {
	t.Parallel()
	for slug, cause := range map[string]string{
		"склад-2": "", "倉庫": "", "café": "", "हिन्दी": "", "คลังสินค้า": "", "مخزن_٣": "", "창고": "", strings.Repeat("я", 126): "",
		"cafe\u0301": "NFC", "\u0301a": "only letters", "a\u200bb": "only letters", "a\u3164": "only letters", "a\ufe0f": "only letters",
		"a\u202eb": "only letters", "a／b": "only letters", "🎉": "only letters", "a\xff": "only letters",
		strings.Repeat("я", 127): "254 bytes", strings.Repeat("я", 201): "200 characters",
	} {
		if _, err := page.ParseSlug(slug); (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", slug, err, cause)
		}
	}
}

func TestNamesIgnoreCaseAndEncodingInAnyScript(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, slug string
		same       bool
	}{{"СКЛАД", "склад", true}, {"ΟΔΟΣ", "οδος", true}, {"CAFE\u0301", "café", true}, {"cafe", "café", false}, {"sıra", "sira", false}} {
		name, ref := page.NameOf(c.name), page.Ref{Type: page.Concept, Slug: page.Slug(c.slug)}
		if key, _ := ref.Keys(); name.Matches(ref) != c.same || (name.Key() == key) != c.same {
			t.Errorf("%q and %q: want the same to be %v", c.name, c.slug, c.same)
		}
	}
}
