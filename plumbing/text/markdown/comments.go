package markdown

import (
	"cmp"
	"slices"
	"strings"
)

// StripComments removes the comments outside code, HTML's and Obsidian's. One
// that has its lines to itself takes them along.
func StripComments(body string) string {
	stripped, _ := liftComments(body)
	return stripped
}

// comment is text that was cut out, and where, in the text that remains.
type comment struct {
	text      string
	at        int
	wholeLine bool
}

func liftComments(body string) (string, []comment) {
	if !mayHaveComments(body) {
		return body, nil
	}
	var rest strings.Builder
	var comments []comment
	copied := 0
	for _, s := range scan(body).comments {
		start := copied + len(strings.TrimRight(body[copied:s.Start], " \t"))
		end := len(body) - len(strings.TrimLeft(body[s.End:], " \t\r"))
		wholeLine := (start == 0 || body[start-1] == '\n') && (end == len(body) || body[end] == '\n')
		if wholeLine {
			s = Span{start, min(end+1, len(body))}
		}
		rest.WriteString(body[copied:s.Start])
		comments = append(comments, comment{body[s.Start:s.End], rest.Len(), wholeLine})
		copied = s.End
	}
	rest.WriteString(body[copied:])
	return rest.String(), comments
}

// RestoreComments puts the comments of old, which its reader was never shown,
// into that reader's rewrite: beside the line that each stood by, else at the
// end. Comments that the rewrite already has are not repeated.
func RestoreComments(old, rewrite string) string {
	shown, comments := liftComments(old)
	if len(comments) == 0 {
		return rewrite
	}
	if shown == rewrite {
		return old
	}
	visible, present := liftComments(rewrite)
	comments = withoutComments(comments, present)
	if len(comments) == 0 {
		return rewrite
	}
	placed, homeless := placeComments(comments, shown, rewrite)
	restored := insertComments(rewrite, placed)
	if StripComments(restored) != visible {
		// One landed in code, where it would be served.
		restored, homeless = rewrite, comments
	}
	return appendComments(restored, homeless)
}

func withoutComments(comments, present []comment) []comment {
	count := map[string]int{}
	for _, c := range present {
		count[strings.TrimSpace(c.text)]++
	}
	return slices.DeleteFunc(comments, func(c comment) bool {
		text := strings.TrimSpace(c.text)
		count[text]--
		return count[text] >= 0
	})
}

// line is a line that is not blank, and where it starts in two texts.
type line struct {
	text     string
	at, twin int // twin is -1 when the other text lacks the line
}

// pairLines matches the nth copy of each line of from with its nth copy in to.
func pairLines(from, to string) []line {
	starts := map[string][]int{}
	at := 0
	for text := range strings.SplitSeq(to, "\n") {
		starts[text] = append(starts[text], at)
		at += len(text) + 1
	}
	var lines []line
	at = 0
	for text := range strings.SplitSeq(from, "\n") {
		if strings.TrimSpace(text) != "" {
			l := line{text, at, -1}
			if twins := starts[text]; len(twins) > 0 {
				l.twin, starts[text] = twins[0], twins[1:]
			}
			lines = append(lines, l)
		}
		at += len(text) + 1
	}
	return lines
}

func placeComments(comments []comment, shown, rewrite string) (placed, homeless []comment) {
	lines := pairLines(shown, rewrite)
	next, survivor := 0, line{twin: -1}
	for _, c := range comments {
		for ; next < len(lines) && lines[next].at+len(lines[next].text) < c.at; next++ {
			if lines[next].twin >= 0 {
				survivor = lines[next]
			}
		}
		switch after := survivor.twin + len(survivor.text) + 1; {
		case c.at == 0 && c.wholeLine:
		case next < len(lines) && lines[next].twin >= 0:
			c.at = lines[next].twin + max(0, c.at-lines[next].at)
		case survivor.twin >= 0 && after <= len(rewrite):
			c.at, c.wholeLine = after, true
		default:
			homeless = append(homeless, c)
			continue
		}
		if c.wholeLine {
			c.text = ownLine(c.text)
		}
		placed = append(placed, c)
	}
	slices.SortStableFunc(placed, func(a, b comment) int { return cmp.Compare(a.at, b.at) })
	return placed, homeless
}

func insertComments(text string, comments []comment) string {
	var out strings.Builder
	copied := 0
	for _, c := range comments {
		out.WriteString(text[copied:c.at])
		out.WriteString(c.text)
		copied = c.at
	}
	return out.String() + text[copied:]
}

func appendComments(text string, comments []comment) string {
	var tail strings.Builder
	for _, c := range comments {
		tail.WriteString(ownLine(strings.TrimSpace(c.text)))
	}
	if tail.Len() == 0 {
		return text
	}
	text = ownLine(text)
	if StripComments(text+tail.String()) != StripComments(text) {
		// The text ends inside a code fence.
		return tail.String() + text
	}
	return text + tail.String()
}

func ownLine(text string) string { return strings.TrimSuffix(text, "\n") + "\n" }
