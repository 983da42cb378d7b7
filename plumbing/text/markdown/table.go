package markdown

import (
	"slices"
	"strings"
)

// FirstTable gives the start of body's first table as one line of plain text:
// "Route, Quay: Island, North; Strait, South".
func FirstTable(body string) string {
	body = StripComments(body)
	for _, b := range parseBlocks(body) {
		if text := body[b.Start:b.End]; b.kind == proseBlock && isTable(text) {
			return tableLine(text)
		}
	}
	return ""
}

// isTable is true of a block whose rows open with bars, or whose second line rules columns.
func isTable(block string) bool {
	_, rest, _ := strings.Cut(block, "\n")
	second, _, _ := strings.Cut(rest, "\n")
	return strings.HasPrefix(block, "|") || strings.Contains(second, "|") && isRule(second)
}

func isRule(row string) bool { return strings.Trim(row, "|-: \t\r\n") == "" }

func tableLine(table string) string {
	const mostRows = 8
	var rows []string
	for row := range strings.Lines(table) {
		if isRule(row) {
			continue
		}
		cells := strings.Split(Plain(strings.ReplaceAll(row, `\|`, "|")), "|")
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
		if rows = append(rows, strings.Join(cells, ", ")); len(rows) == mostRows {
			break
		}
	}
	if len(rows) < 2 {
		return strings.Join(rows, "")
	}
	return rows[0] + ": " + strings.Join(rows[1:], "; ")
}
