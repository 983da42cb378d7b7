package web

import (
	"strings"

	"gitctx/plumbing/page/diff"
)

// diffLine is a line of a diff, with the words marked in which it differs from the
// line that it replaces: in prose, a line is often a whole paragraph.
type diffLine struct {
	Op     diff.Op
	Pieces []piece
}

func diffLines(lines []diff.Line) []diffLine {
	shown := make([]diffLine, len(lines))
	var deleted []int // lines that wait for their replacement
	for i, line := range lines {
		shown[i] = diffLine{line.Op, []piece{{Text: line.Text}}}
		switch {
		case line.Op == diff.Delete:
			deleted = append(deleted, i)
		case line.Op == diff.Insert && len(deleted) > 0:
			old := deleted[0]
			deleted = deleted[1:]
			if diff.Reworded(lines[old].Text, line.Text) {
				shown[old].Pieces, shown[i].Pieces = markChangedWords(lines[old].Text, line.Text)
			}
		default:
			deleted = nil
		}
	}
	return shown
}

func markChangedWords(before, after string) (was, is []piece) {
	words := strings.SplitAfter(before, " ")
	done := 0
	for _, edit := range diff.Edits(words, strings.SplitAfter(after, " ")) {
		kept := piece{Text: strings.Join(words[done:edit.Start], "")}
		was = append(was, kept, piece{strings.Join(words[edit.Start:edit.End], ""), true})
		is = append(is, kept, piece{strings.Join(edit.Lines, ""), true})
		done = edit.End
	}
	rest := piece{Text: strings.Join(words[done:], "")}
	return append(was, rest), append(is, rest)
}
