package document

import (
	"slices"
	"strings"
	"unicode"

	"gitctx/plumbing/text/markdown"
)

const mostNames, longestName = 60, 200

// Names gives what may be paths and symbols in the prose of a Markdown body, in the
// order met. Only the code can tell which of them are. It runs for every page that
// is indexed, so it goes by lines and does not parse.
func Names(body string) (names []string) {
	fence := ""
	for line := range strings.Lines(markdown.StripComments(body)) {
		opening := strings.TrimLeft(line, " \t>")
		switch marks := opening[:len(opening)-len(strings.TrimLeft(opening, "`~"))]; {
		case fence != "":
			if strings.HasPrefix(marks, fence) {
				fence = ""
			}
			continue
		case len(marks) >= 3 && !strings.Contains(opening[len(marks):], "`"):
			fence = marks
			continue
		case !strings.ContainsAny(line, "`/"):
			continue
		}
		inCode := true
		for part := range strings.SplitSeq(strings.ReplaceAll(line, "``", "`"), "`") {
			inCode = !inCode
			if !inCode && !strings.Contains(part, "/") {
				continue
			}
			for word := range strings.FieldsFuncSeq(part, endsName) {
				if name := nameIn(word, inCode); name != "" && !slices.Contains(names, name) {
					if names = append(names, name); len(names) == mostNames {
						return names
					}
				}
			}
		}
	}
	return names
}

func endsName(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(`"'()[]{}<>,;|*=&，。、（）`, r)
}

// nameIn is empty for a word that could as well be English.
func nameIn(word string, inCode bool) string {
	if len(word) > longestName || !inCode && !strings.Contains(word, "/") {
		return ""
	}
	if strings.Contains(word, "://") {
		_, file, onCodeHost := strings.Cut(strings.Replace(word, "/tree/", "/blob/", 1), "/blob/")
		// A file at the top, such as README.md, is as likely another repository's.
		if _, word, _ = strings.Cut(file, "/"); !onCodeHost || !strings.Contains(word, "/") {
			return ""
		}
	}
	// This is how a page links to a file of the repository.
	word, linked := strings.CutPrefix(word, "../../../")
	if !strings.Contains(word, "/") {
		word = strings.ReplaceAll(word, "::", ".")
	}
	if end := strings.IndexAny(word, ":#?"); end >= 0 {
		word = word[:end]
	}
	word = strings.TrimPrefix(strings.TrimPrefix(strings.TrimRight(word, ".!"), "./"), "/")
	base := word[strings.LastIndexByte(word, '/')+1:]
	switch {
	case strings.HasPrefix(word, "../") || !strings.ContainsFunc(word, unicode.IsLetter):
	case linked, strings.Contains(base, "."), base != word && (inCode || base == "" || strings.Count(word, "/") > 1), base == word && isCompound(word):
		return word
	}
	return ""
}

// isCompound is true of holdMinutes and hold_minutes.
func isCompound(word string) bool {
	return strings.Contains(strings.Trim(word, "_"), "_") || strings.ContainsFunc(word[1:], unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower)
}
