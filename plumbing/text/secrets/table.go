package secrets

import (
	"slices"
	"strings"
)

// tableReader puts each cell of a table beside the heading that says what it
// holds, which a pattern cannot do: it would have to count columns.
type tableReader struct {
	previous []string // the labels of the last line, which a ruler makes headings
	headings []string
}

// labelWords only choose the cells worth labelling; the rules judge them.
var labelWords = []string{"pass", "pw", "secret", "token", "key", "cred", "login", "auth"}

// appendLabels reads the next line. A cell under such a word becomes the line "Heading: cell",
// and one that has it further left, which is weaker evidence, "Heading, label is cell".
func (t *tableReader) appendLabels(edits []edit, line string) []edit {
	if strings.Contains(line, "--") && strings.Trim(line, "|+-: >\t\r\n") == "" {
		if t.headings == nil {
			t.headings = t.previous
		}
		return edits
	}
	if !strings.Contains(line, "|") {
		*t = tableReader{}
		return edits
	}
	isRow := t.headings != nil || strings.HasPrefix(strings.TrimLeft(line, " \t>"), "|")
	t.previous = nil
	rowLabel := ""
	for column, cell := range cellsOf(line) {
		heading, lead := "", ""
		if column < len(t.headings) {
			heading = t.headings[column]
		}
		if namesCredential(heading) {
			lead = heading + ": "
		} else if rowLabel != "" {
			lead = heading + ", " + rowLabel + " is "
		}
		const shortestSecret = 6
		if isRow && lead != "" && cell.end-cell.start >= shortestSecret {
			edits = append(edits, edit{span{cell.start, cell.start}, "\n" + lead}, edit{span{cell.end, cell.end}, "\n"})
		}
		label := asLabel(line[cell.start:cell.end])
		if namesCredential(label) {
			rowLabel = label
		}
		t.previous = append(t.previous, label)
	}
	return edits
}

// cellsOf returns the cells of a row, without their padding.
func cellsOf(line string) []span {
	var cells []span
	start := len(line) - len(strings.TrimPrefix(strings.TrimLeft(line, " \t>"), "|"))
	for end := start; end <= len(line); end++ {
		if end == len(line) || line[end] == '|' && byteAt(line, end-1) != '\\' {
			from := end - len(strings.TrimLeft(line[start:end], " \t"))
			cells = append(cells, span{from, from + len(strings.TrimRight(line[from:end], " \t\r\n"))})
			start = end + 1
		}
	}
	return cells
}

// asLabel returns a cell without its markup, or nothing if it is too long for a label.
func asLabel(cell string) string {
	const longest = 48
	if len(cell) > longest {
		return ""
	}
	return strings.ReplaceAll(strings.Trim(cell, "*_`: "), `\`, "")
}

func namesCredential(label string) bool {
	label = strings.ToLower(label)
	return slices.ContainsFunc(labelWords, func(word string) bool { return strings.Contains(label, word) })
}
