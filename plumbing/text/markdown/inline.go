package markdown

import "strings"

const commentOpen, commentClose = "<!--", "-->"

// layout sorts the bytes of a body into comments and prose. What is in
// neither is code or block syntax.
type layout struct {
	body     string
	comments []Span
	prose    []Span
	done     int // a comment may run on past the block that opened it
}

func mayHaveComments(text string) bool {
	return strings.Contains(text, commentOpen) || strings.Contains(text, percentMark)
}

func scan(body string) *layout { return scanBlocks(body, parseBlocks(body)) }

func scanBlocks(body string, blocks []block) *layout {
	l := &layout{body: body}
	for _, b := range blocks {
		b.Start = max(b.Start, l.done)
		switch {
		case b.Start >= b.End || b.kind == codeBlock:
		case b.kind == htmlBlock:
			l.scanHTML(b.Span)
		default:
			l.scanProse(b.Span)
		}
	}
	l.takePercentComments(blocks)
	return l
}

// scanHTML follows browsers: a comment that is never closed hides the rest.
func (l *layout) scanHTML(s Span) {
	for s.Start < s.End {
		open := strings.Index(l.body[s.Start:s.End], commentOpen)
		if open < 0 {
			l.prose = append(l.prose, s)
			return
		}
		open += s.Start
		l.done = len(l.body)
		if n := commentLength(l.body[open:]); n > 0 {
			l.done = open + n
		}
		l.prose = append(l.prose, Span{s.Start, open})
		l.comments = append(l.comments, Span{open, l.done})
		s.Start = l.done
	}
}

// scanProse gives code spans and comments to whichever opens first.
func (l *layout) scanProse(s Span) {
	text := l.body[:s.End]
	ticks := backtickRuns(text, s.Start)
	closable := true
	for i := s.Start; i < s.End; {
		end := 0
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '`':
			n := runLength(text, i)
			if end = ticks.closer(n, i); end == 0 {
				i += n - 1
			}
		case closable && strings.HasPrefix(text[i:], commentOpen):
			n := commentLength(text[i:])
			if closable = n > 0; closable {
				end = i + n
				l.comments = append(l.comments, Span{i, end})
			}
		}
		if end == 0 {
			i++
			continue
		}
		l.prose = append(l.prose, Span{s.Start, i})
		s.Start, i = end, end
	}
	l.prose = append(l.prose, s)
}

// commentLength measures the comment that opens text, or is 0 if it never
// closes. The dashes may be shared: "<!-->" is a whole comment.
func commentLength(text string) int {
	end := strings.Index(text[2:], commentClose)
	if end < 0 {
		return 0
	}
	return 2 + end + len(commentClose)
}

// backticks holds, for each length, where the runs of that length start.
type backticks map[int][]int

func backtickRuns(text string, from int) backticks {
	var runs backticks
	for {
		next := strings.IndexByte(text[from:], '`')
		if next < 0 {
			return runs
		}
		if runs == nil {
			runs = backticks{}
		}
		n := runLength(text, from+next)
		runs[n] = append(runs[n], from+next)
		from += next + n
	}
}

// closer gives the end of the code span that n backticks open at start, or 0.
func (b backticks) closer(n, start int) int {
	for len(b[n]) > 0 {
		at := b[n][0]
		b[n] = b[n][1:]
		if at > start {
			return at + n
		}
	}
	return 0
}

func runLength(text string, at int) int {
	return len(text) - at - len(strings.TrimLeft(text[at:], "`"))
}
