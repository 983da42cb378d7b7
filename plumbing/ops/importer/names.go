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
)

const maxSlug = 100

// slugs holds the slugs in use, in lower case and whatever their type, so that
// an imported page never needs --type.
type slugs map[string]bool

// claim gives a file the first free slug of: its name, its name after ever more
// of its folders, and its name with a number.
func (taken slugs) claim(origin string) page.Slug {
	folders := strings.Split(path.Dir(origin), "/")
	names := []string{stem(path.Base(origin))}
	for _, folder := range slices.Backward(folders) {
		names = append(names, folder+"-"+names[len(names)-1])
	}
	if isFolderPage(origin) {
		names = names[1:]
	}
	for n := 0; ; n++ {
		name := slugify(names[0]) + fmt.Sprint("-", n-len(names)+2)
		if n < len(names) {
			name = slugify(names[n])
		}
		if slug, err := page.ParseSlug(name); err == nil && !taken[name] {
			taken[name] = true
			return slug
		}
	}
}

// isFolderPage is true of a file whose name says nothing without its folder's.
func isFolderPage(file string) bool {
	name := strings.ToLower(stem(path.Base(file)))
	return name == "readme" || name == "index" || name == "_index"
}

// slugify spells a name with the characters of a slug. Letters that have no
// such spelling are stood in for by a hash of the name.
func slugify(name string) string {
	name = norm.NFKD.String(strings.ToLower(name))
	spelled := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r) || r == '\'' || r == '’':
			return -1
		case r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '.' || r == '_':
			return r
		}
		return ' '
	}, strings.NewReplacer("ß", "ss", "æ", "ae", "ø", "o", "ł", "l", "++", "pp", "..", " ").Replace(name))
	var parts []string
	for word := range strings.FieldsSeq(spelled) {
		if word = strings.Trim(word, "._"); word != "" {
			parts = append(parts, strings.ReplaceAll(word, "..", "."))
		}
	}
	slug := strings.Join(parts, "-")
	slug = strings.TrimRight(slug[:min(len(slug), maxSlug)], "-.")
	if slug == "" || !isLatin(name) {
		sum := sha256.Sum256([]byte(name))
		slug = strings.TrimPrefix(fmt.Sprintf("%s-page-%x", slug, sum[:3]), "-")
	}
	return slug
}

func isLatin(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) })
}
