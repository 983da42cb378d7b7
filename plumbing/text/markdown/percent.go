package markdown

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// percentMark opens and closes a comment in Obsidian.
const percentMark = "%%"

// mark is a "%%" in prose. Prose has other uses for it, so where it stands
// decides whether it belongs to a comment.
type mark struct {
	Span
	block, line          int
	startsLine, endsLine bool
	// isSign is true of a percent sign that is escaped for printf: "100%%", "%d%%".
	isSign bool
	// The marks after this one that are no signs: in its block, and in all.
	laterInBlock, later int
}

// takePercentComments moves Obsidian's comments out of the prose.
func (l *layout) takePercentComments(blocks []block) {
	found := pairMarks(l.body, l.marks(blocks))
	if len(found) == 0 {
		return
	}
	l.prose = without(l.prose, found)
	l.comments = append(without(l.comments, found), found...)
	slices.SortFunc(l.comments, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
}

func (l *layout) marks(blocks []block) []mark {
	var marks []mark
	block, line, counted := 0, 0, 0
	for _, s := range l.prose {
		for at := s.Start; at < s.End; {
			next := strings.Index(l.body[at:s.End], percentMark)
			if next < 0 {
				break
			}
			start := at + next
			at = s.End - len(strings.TrimLeft(l.body[start:s.End], "%"))
			if at-start > len("%%%") || strings.HasSuffix(l.body[:start], `\`) {
				continue // a ruler, or escaped
			}
			for block+1 < len(blocks) && blocks[block].End <= start {
				block++
			}
			line, counted = line+strings.Count(l.body[counted:start], "\n"), start
			before, after := strings.TrimRight(l.body[:start], " \t>"), strings.TrimLeft(l.body[at:], " \t\r")
			marks = append(marks, mark{
				Span: Span{start, at}, block: block, line: line,
				startsLine: start == blocks[block].Start || before == "" || before[len(before)-1] == '\n',
				endsLine:   after == "" || after[0] == '\n',
				isSign:     isSign(l.body[:start], l.body[at:]),
			})
		}
	}
	for i := len(marks) - 2; i >= 0; i-- {
		m, next, count := &marks[i], marks[i+1], 1
		if next.isSign {
			count = 0
		}
		if m.later = next.later + count; m.block == next.block {
			m.laterInBlock = next.laterInBlock + count
		}
	}
	return marks
}

func isSign(before, after string) bool {
	if next, _ := utf8.DecodeRuneInString(after); unicode.IsLetter(next) {
		return false
	}
	if verb := strings.TrimRight(before, "dfgsv"); len(verb) == len(before)-1 {
		flags := strings.TrimRight(verb, "0123456789.")
		return strings.HasSuffix(flags, "%") && !strings.HasSuffix(flags, percentMark)
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	return unicode.IsDigit(last)
}

func pairMarks(body string, marks []mark) []Span {
	var comments []Span
	for ; len(marks) > 1; marks = marks[1:] {
		open := marks[0]
		if open.isSign {
			continue
		}
		at := 1
		if !closedBySign(body, open, marks[1]) {
			at += slices.IndexFunc(marks[1:], func(m mark) bool { return !m.isSign })
			if at == 0 || !closedBy(open, marks[at]) {
				continue
			}
		}
		comments, marks = append(comments, Span{open.Start, marks[at].End}), marks[at:]
	}
	return comments
}

// closedBySign is true of a comment that ends in a number: "%%due in 2030%%".
func closedBySign(body string, open, next mark) bool {
	return next.isSign && (open.startsLine || !open.endsLine && body[open.End] != ' ') &&
		(open.line == next.line || next.endsLine && open.later%2 == 0)
}

// closedBy lets a comment run past its block only if it is laid out as one. A
// stray mark must not take the opening of a later comment, and so lay that bare.
func closedBy(open, next mark) bool {
	allPairUp, nextIsSingle := open.later%2 == 1, next.laterInBlock%2 == 0
	return open.block == next.block || open.startsLine && (allPairUp || nextIsSingle) || next.endsLine && allPairUp && nextIsSingle
}

// without cuts the holes out of the spans. Both are in order.
func without(spans, holes []Span) []Span {
	var rest []Span
	for _, s := range spans {
		for len(holes) > 0 && holes[0].End <= s.Start {
			holes = holes[1:]
		}
		for i := 0; i < len(holes) && holes[i].Start < s.End; i++ {
			if s.Start < holes[i].Start {
				rest = append(rest, Span{s.Start, holes[i].Start})
			}
			s.Start = holes[i].End
		}
		if s.Start < s.End {
			rest = append(rest, s)
		}
	}
	return rest
}
