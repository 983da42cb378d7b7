package importer

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/document"
	"gitctx/plumbing/text/invisible"
)

const maxSlug, maxSlugBytes = 100, 200

// slugs holds the slugs in use, by their keys and whatever their type, so that
// an imported page never needs --type.
type slugs map[string]bool

// claim gives a file the first free slug of: its name, its name after ever more
// of its folders, and its name with a number.
func (taken slugs) claim(origin string) page.Slug {
	folders := strings.Split(path.Dir(origin), "/")
	names := []string{document.NoteName(origin)}
	for _, folder := range slices.Backward(folders) {
		names = append(names, folder+"-"+names[len(names)-1])
	}
	if document.IsFolderPage(origin) {
		names = names[1:]
	}
	for n := 0; ; n++ {
		name := slugify(names[0]) + fmt.Sprint("-", n-len(names)+2)
		if n < len(names) {
			name = slugify(names[n])
		}
		key := page.NameOf(name).SlugKey()
		if slug, err := page.ParseSlug(name); err == nil && !taken[key] {
			taken[key] = true
			return slug
		}
	}
}

// slugify spells a name with the characters of a slug: in lower case and in its
// own script, but Latin letters without their accents. A name that has none
// of them is stood in for by its hash.
func slugify(name string) string {
	name = norm.NFKD.String(strings.ToLower(name))
	keepsMarks := false
	spelled := strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Mc) && keepsMarks && !unicode.Is(unicode.Variation_Selector, r):
			return r
		case unicode.IsMark(r) || unicode.Is(unicode.Cf, r) || r == '\'' || r == '’':
			return -1
		}
		keepsMarks = unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r)
		if unicode.In(r, unicode.Letter, unicode.Nd, unicode.Nl) || r == '.' || r == '_' {
			return unicode.ToLower(r)
		}
		return ' '
	}, strings.NewReplacer("ß", "ss", "æ", "ae", "ø", "o", "ł", "l", "++", "pp", "..", " ").Replace(invisible.Remove(name)))
	var parts []string
	for word := range strings.FieldsSeq(norm.NFC.String(spelled)) {
		if word = strings.Trim(word, "._"); word != "" {
			parts = append(parts, strings.ReplaceAll(word, "..", "."))
		}
	}
	slug := fmt.Sprintf("%.*s", maxSlug, strings.Join(parts, "-"))
	if slug = strings.TrimRight(strings.ToValidUTF8(slug[:min(len(slug), maxSlugBytes)], ""), "-."); slug == "" {
		sum := sha256.Sum256([]byte(name))
		return fmt.Sprintf("page-%x", sum[:3])
	}
	return slug
}

func isLatin(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) })
}
