package web

import (
	"net/http"
	"strings"

	"gitctx/plumbing/ops/timeline"
	"gitctx/plumbing/page/diff"
)

const (
	stepsPerScreen = 20
	diffsPerScreen = 300 << 10 // bytes
)

type evolutionData struct {
	Masthead masthead
	Steps    []timeline.Step
	Pager    pager
}

func (s *server) evolution(r *http.Request) (view, error) {
	ref, err := refOf(r)
	if err != nil {
		return view{}, err
	}
	story, err := timeline.History(r.Context(), s.library.Home, timeline.Query{
		Name:   ref.Path(),
		Detail: timeline.Diffs, Skip: skipOf(r.URL.Query()), Limit: stepsPerScreen, Budget: diffsPerScreen,
	})
	shown := len(story.Steps)
	d := evolutionData{masthead{ref, "evolution"}, story.Steps, pagerOf(r.URL, stepsPerScreen, shown, story.Newer+shown+story.Older)}
	return view{template: "evolution", Title: "Evolution of " + string(ref.Slug), Section: "pages", Data: d}, err
}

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
