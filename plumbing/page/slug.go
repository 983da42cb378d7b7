package page

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"gitctx/plumbing/text/invisible"
)

const (
	maxSlugLength = 200
	maxSlugBytes  = 255 - len(".md") // what file systems allow a name
)

// Slug names a page. It is safe as a file name on every system.
type Slug string

// ParseSlug checks a slug that came from outside. A bad one is never repaired.
func ParseSlug(name string) (Slug, error) {
	if cause := slugFault(name); cause != "" {
		return "", fmt.Errorf("page: invalid slug %.220q: %s", name, cause)
	}
	return Slug(name), nil
}

func slugFault(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	switch wide := !isASCII(name); {
	case name == "":
		return "it is empty"
	case strings.ContainsFunc(name, notSlugRune) || wide && (unicode.IsMark(first) || invisible.Remove(name) != name):
		return `use only letters, digits, "-", "_" and "."`
	case utf8.RuneCountInString(name) > maxSlugLength:
		return fmt.Sprintf("it is longer than %d characters", maxSlugLength)
	case len(name) > maxSlugBytes:
		return fmt.Sprintf("it is too long for a file name: %d bytes of UTF-8, where %d fit", len(name), maxSlugBytes)
	case wide && !norm.NFC.IsNormalString(name):
		return fmt.Sprintf("it is not in Unicode's composed form (NFC): write %q", norm.NFC.String(name))
	case first == '-' || first == '.':
		return `it starts with "-" or "."`
	case strings.Contains(name, ".."):
		return `it contains ".."`
	case isWindowsDevice(name):
		return "Windows reserves that name for a device"
	}
	return ""
}

// notSlugRune lets marks pass, which are the vowels of scripts such as Devanagari and Thai.
func notSlugRune(r rune) bool {
	return notASCIISlugRune(r) && (r < utf8.RuneSelf || !unicode.In(r, unicode.Letter, unicode.Nd, unicode.Nl, unicode.Mn, unicode.Mc))
}

func notASCIISlugRune(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_' && r != '.'
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func isWindowsDevice(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	if len(stem) > 4 {
		return false
	}
	switch stem = strings.ToUpper(stem); stem {
	case "CON", "PRN", "AUX", "NUL":
		return true
	}
	return len(stem) == 4 && (stem[:3] == "COM" || stem[:3] == "LPT") && stem[3] >= '0' && stem[3] <= '9'
}

// folded is equal for slugs that some file system takes for one name.
func (s Slug) folded() string {
	if isASCII(string(s)) {
		return strings.ToLower(string(s))
	}
	return norm.NFC.String(cases.Fold().String(string(s)))
}

func (s Slug) equalFold(other Slug) bool {
	if isASCII(string(s)) && isASCII(string(other)) {
		return strings.EqualFold(string(s), string(other))
	}
	return s.folded() == other.folded()
}

// WithoutExtension gives the slug that someone meant who typed a file's name.
func (s Slug) WithoutExtension() (Slug, bool) {
	stem := len(s) - len(".md")
	if stem > 0 && strings.EqualFold(string(s[stem:]), ".md") {
		return s[:stem], true
	}
	return s, false
}
