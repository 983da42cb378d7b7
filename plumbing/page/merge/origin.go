package merge

import "strings"

// Predates reports whether text was written from older, with no sight of the
// change that made newer of it: it has most of older's lines, some that the
// change removed, and none that it added.
func Predates(text, older, newer string) bool {
	has, was, is := lineSet(text), lineSet(older), lineSet(newer)
	var kept, removed, keptRemoved int
	for line := range was {
		if !is[line] {
			removed++
		}
		if has[line] {
			if kept++; !is[line] {
				keptRemoved++
			}
		}
	}
	changed := removed > 0 || len(is) > len(was)
	return changed && 2*kept >= len(was) && (removed == 0 || keptRemoved > 0) && !hasAdded(has, was, is)
}

// Ignores is the weaker sign that text has none of the lines which newer added to older.
func Ignores(text, older, newer string) bool {
	was, is := lineSet(older), lineSet(newer)
	return hasAdded(is, was, is) && !hasAdded(lineSet(text), was, is)
}

func hasAdded(has, was, is map[string]bool) bool {
	for line := range is {
		if !was[line] && has[line] {
			return true
		}
	}
	return false
}

func lineSet(text string) map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			set[line] = true
		}
	}
	return set
}
