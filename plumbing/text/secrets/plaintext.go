package secrets

import (
	"cmp"
	"html"
	"slices"
	"strings"
)

// plainText is markdown as its reader sees it, so that no rule need know about
// emphasis, escapes or tables. It goes by lines and not by a parse, as a message
// or a shortened turn is no document, and tables are pasted into code blocks too.
type plainText struct {
	text   string
	shifts []shift
}

// shift says that text and source run together from these offsets on.
type shift struct{ text, source int }

// edit replaces a range of a line.
type edit struct {
	span
	with string
}

func plainTextOf(source string) plainText {
	var (
		out    strings.Builder
		shifts = []shift{{}}
		table  tableReader
		edits  []edit
	)
	offset, copied := 0, 0
	for line := range strings.Lines(source) {
		edits = table.appendLabels(appendInlineEdits(edits[:0], line), line)
		slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
		for _, e := range edits {
			out.WriteString(source[copied:max(offset+e.start, copied)])
			out.WriteString(e.with)
			copied = max(offset+e.end, copied)
			shifts = append(shifts, shift{out.Len(), copied})
		}
		offset += len(line)
	}
	out.WriteString(source[copied:])
	return plainText{out.String(), append(shifts, shift{out.Len(), len(source)})}
}

// inSource returns where a range of the text came from, without the markup around it.
func (p plainText) inSource(s span) span {
	at := func(offset int) int {
		next, _ := slices.BinarySearchFunc(p.shifts, offset+1, func(s shift, offset int) int { return cmp.Compare(s.text, offset) })
		from := p.shifts[next-1]
		return min(from.source+offset-from.text, p.shifts[next].source)
	}
	return span{at(s.start), min(at(s.end-1)+1, p.shifts[len(p.shifts)-1].source)}
}

// appendInlineEdits undoes escapes and entities, and drops paired emphasis and inline tags.
func appendInlineEdits(edits []edit, line string) []edit {
	const marks, longestRun = "*_~`", 3
	var open [len(marks)][longestRun]span
	for i := 0; ; {
		skip := strings.IndexAny(line[i:], marks+`\<&`)
		if skip < 0 {
			return edits
		}
		i += skip
		mark := strings.IndexByte(marks, line[i])
		if mark < 0 {
			length, with := markupAt(line[i:])
			if length > 0 {
				edits = append(edits, edit{span{i, i + length}, with})
			}
			if i += max(length, 1); length == 1 {
				i++ // the escaped character
			}
			continue
		}
		run := span{i, len(line) - len(strings.TrimLeft(line[i:], marks[mark:mark+1]))}
		i = run.end
		length := run.end - run.start
		before, after := byteAt(line, run.start-1), byteAt(line, run.end)
		if length > longestRun || marks[mark] == '~' && length != 2 {
			continue
		}
		inName := marks[mark] == '_' // snake_case has no emphasis
		switch opener := &open[mark][length-1]; {
		case opener.end > 0 && before > ' ' && (!inName || !isAlnum(after)):
			// Backticks are quotes to the rules, unless they split a word.
			if marks[mark] != '`' || isAlnum(after) || isAlnum(byteAt(line, opener.start-1)) {
				edits = append(edits, edit{span: *opener}, edit{span: run})
			}
			*opener = span{}
		case after > ' ' && (!inName || !isAlnum(before)):
			*opener = run
		}
	}
}

// markupAt measures the escape, entity or tag that text starts with, and gives its meaning.
func markupAt(text string) (length int, with string) {
	const longest = len("</strong>")
	head := text[:min(len(text), longest)]
	switch text[0] {
	case '\\':
		if rest := text[1:]; rest == "\n" || rest == "\r\n" {
			return len(text), " " // a command goes on
		} else if strings.IndexByte("_*-+.!#~|`\"'/=:@&$<>()[]", byteAt(text, 1)) >= 0 {
			return 1, ""
		}
	case '&':
		if entity := head[:strings.IndexByte(head, ';')+1]; len(html.UnescapeString(entity)) == 1 {
			return len(entity), html.UnescapeString(entity)
		} else if entity == "&nbsp;" {
			return len(entity), " "
		}
	case '<':
		switch name, _, closed := strings.Cut(strings.TrimPrefix(head[1:], "/"), ">"); name {
		case "b", "i", "u", "em", "strong", "code", "kbd", "tt", "mark", "wbr":
			if closed {
				return strings.IndexByte(head, '>') + 1, ""
			}
		}
	}
	return 0, ""
}

// byteAt takes a line to have spaces around it.
func byteAt(line string, i int) byte {
	if i < 0 || i >= len(line) {
		return ' '
	}
	return line[i]
}

func isAlnum(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }
