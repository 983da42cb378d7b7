package document

import (
	"slices"
	"strings"

	"gitctx/plumbing/sys/lists"
)

// The Markdown blocks that other formats are turned into, as lines.

func linesOf(text string) []string {
	return lists.Map(strings.Split(text, "\n"), func(line string) string { return strings.TrimRight(line, " \t") })
}

func joinLines(lines []string) string { return strings.Trim(strings.Join(lines, "\n"), "\n") + "\n" }

func fenced(language string, code []string) []string {
	for len(code) > 0 && code[0] == "" {
		code = code[1:]
	}
	longest := 2
	for _, line := range code {
		line = strings.TrimSpace(line)
		longest = max(longest, len(line)-len(strings.TrimLeft(line, "`")))
	}
	fence := strings.Repeat("`", longest+1)
	return slices.Concat([]string{fence + strings.ReplaceAll(language, "`", "")}, code, []string{fence})
}

func quoted(lines []string) []string {
	return append(lists.Map(lines, func(line string) string { return strings.TrimSpace("> " + line) }), "")
}

func commented(lines []string) []string {
	return strings.Split("<!-- "+strings.ReplaceAll(strings.TrimSpace(strings.Join(lines, "\n")), "-->", "-- >")+" -->", "\n")
}

// cell is bytes, since it may grow by many lines.
type cell []byte

func (c *cell) add(text string) { *c = append(append(*c, ' '), text...) }

func newCells(texts ...string) []cell {
	return lists.Map(texts, func(text string) cell { return cell(text) })
}

func tableOf(rows [][]cell, inline func(string) string) []string {
	out := []string{""}
	for i, row := range rows {
		cells := lists.Map(row, func(c cell) string {
			return strings.ReplaceAll(inline(strings.Join(strings.Fields(string(c)), " ")), "|", `\|`)
		})
		if out = append(out, "| "+strings.Join(cells, " | ")+" |"); i == 0 {
			width := len(slices.MaxFunc(rows, func(a, b []cell) int { return len(a) - len(b) }))
			out[1] += strings.Repeat(" |", width-len(row))
			out = append(out, "|"+strings.Repeat("---|", width))
		}
	}
	return append(out, "")
}
