package merge

import (
	"slices"
	"strings"

	"gitctx/plumbing/page/diff"
	"gitctx/plumbing/sys/lists"
)

// bothAdditions joins what the two sides added at one place, theirs first, when
// the result still reads as each meant it: list items, table rows and, if
// allowed, whole paragraphs. What both added comes once.
func bothAdditions(mine, theirs []string, paragraphs bool) ([]string, bool) {
	switch {
	case includes(mine, theirs):
		return mine, true
	case includes(theirs, mine):
		return theirs, true
	}
	first, second := theirs, mine
	if attachment(mine) > attachment(theirs) {
		first, second = mine, theirs
	}
	if isList(mine) && isList(theirs) {
		return bothLists(first, second)
	}
	if !paragraphs || !standsAlone(mine) || !standsAlone(theirs) || shareLine(mine, theirs) {
		return nil, false
	}
	if !blankBetween(first, second) {
		first, second = second, first
	}
	return slices.Concat(first, second), blankBetween(first, second)
}

// includes reports whether whole has all the lines of part, in order.
func includes(whole, part []string) bool {
	for _, line := range whole {
		if len(part) > 0 && part[0] == line {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// attachment says how closely lines belong to the text above them: a nested
// item more than an item, and that more than anything after a blank line.
func attachment(lines []string) int {
	if diff.Blank(lines[0]) {
		return 0
	}
	return 1 + indent(lines[0])
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func blankBetween(first, second []string) bool {
	return diff.Blank(first[len(first)-1]) || diff.Blank(second[0])
}

// standsAlone is false of lines that continue a paragraph.
func standsAlone(lines []string) bool { return isList(lines) || blankBetween(lines, lines) }

// isList reports whether lines are list items or table rows, and their continuations.
func isList(lines []string) bool {
	started := false
	for _, line := range lines {
		if startsItem(line) {
			started = true
		} else if !diff.Blank(line) && (!started || indent(line) == 0) {
			return false
		}
	}
	return started
}

func startsItem(line string) bool {
	line = strings.TrimLeft(line, " \t")
	markers := "-*+"
	if rest := strings.TrimLeft(line, "0123456789"); rest != line {
		line, markers = rest, ".)"
	} else if strings.HasPrefix(line, "|") {
		return true
	}
	return len(line) > 1 && strings.Contains(markers, line[:1]) && (line[1] == ' ' || line[1] == '\t')
}

// bothLists adds to first the items of second that it lacks. It fails when an
// item opens alike on both sides and goes on differently.
func bothLists(first, second []string) ([]string, bool) {
	opening := func(item []string) string { return item[0] }
	trimmed := func(item []string) string { return strings.TrimSpace(strings.Join(item, "")) }
	has := lists.ByKey(items(first), opening)
	var added []string
	for _, item := range items(second) {
		if twin, ok := has[item[0]]; !ok {
			added = append(added, item...)
		} else if trimmed(twin) != trimmed(item) {
			return nil, false
		}
	}
	if diff.Blank(second[0]) && !diff.Blank(first[0]) && len(added) > 0 {
		added = slices.Insert(added, 0, "\n")
	}
	// One blank line ends the joined list, if one ended either part.
	end := len(first)
	for diff.Blank(first[end-1]) {
		end--
	}
	if len(added) > 0 && diff.Blank(added[len(added)-1]) {
		return slices.Concat(first[:end], added), true
	}
	return slices.Concat(first[:end], added, first[end:]), true
}

// items cuts a list into its items, each with what is nested under it.
func items(lines []string) [][]string {
	var all [][]string
	for _, line := range lines {
		if n := len(all) - 1; startsItem(line) && (n < 0 || indent(line) <= indent(all[n][0])) {
			all = append(all, []string{line})
		} else if n >= 0 {
			all[n] = append(all[n], line)
		}
	}
	return all
}
