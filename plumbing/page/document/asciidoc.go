package document

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

var (
	adocHeading   = phrase(`^(={1,6}|#{1,6}) +(.*?)(?: +=+)?$`)
	adocAttribute = phrase(`^:(!?[\w-]+!?):(?: +(.*))?$`)
	adocDelimiter = phrase("^(-{4,}|\\.{4,}|/{4,}|={4,}|\\*{4,}|_{4,}|\\+{4,}|--|\\|={3,})$|^```")
	adocItem      = phrase(`^\s*(\*{1,5}|\.{1,5}|-) +(.*)`)
	adocTerm      = phrase(`^(\S.*?):{2,4}(?: +(.*))?$`)
	adocColumns   = phrase(`cols="?(?:(\d{1,2})(?:\*|"|\])|([^"\]]*))`)
	adocAuthor    = phrase(`^(?-i:\p{Lu}[\pL.'-]*(?: \p{Lu}[\pL.'-]*){0,3}(?: <[^>]+>)?(?:; )?)+$`)
	adocRevision  = phrase(`^v?\d[\w.]*, *([^:]+)`)
	adocInline    = phrase("`\\+?([^`]+?)\\+?`" + `|(link:|xref:|image::?|https?://)([^\s\[\]]+)\[([^\]]*)\]|<<([^,<>]+)(?:, *([^<>]+))?>>` +
		`|\{([\w-]+)\}|\*\*[^*]+\*\*|\B\*([^\s*](?:[^*]*[^\s*])?)\*\B`)
)

// asciiDoc turns AsciiDoc into Markdown. It includes no file, and leaves such lines as text.
type asciiDoc struct {
	attributes map[string]string
}

func fromAsciiDoc(text string) string {
	return joinLines(asciiDoc{map[string]string{}}.blocks(linesOf(text), 0))
}

func (a asciiDoc) blocks(lines []string, depth int) (out []string) {
	style := "" // the [line] above a block
	header := 0 // counts the lines under the title
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if line == "" {
			header = 0
		} else if header > 0 {
			header++
		}
		if strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") && (strings.Count(line, "[") == 1 || line[1] == '[') {
			style = line
			continue
		}
		if adocDelimiter().MatchString(line) {
			closer := line
			if line[0] == '`' {
				closer, style = "```", ","+line[3:]
			}
			length := slices.Index(lines[i+1:], closer)
			if length < 0 {
				length = len(lines) - i - 1
			}
			out = append(out, a.delimited(line, style, lines[i+1:i+1+length], depth)...)
			i += length + 1
		} else if m := adocHeading().FindStringSubmatch(line); m != nil {
			if out = append(out, strings.Repeat("#", len(m[1]))+" "+a.inline(m[2])); len(m[1]) == 1 {
				header = 1
			}
		} else if m := adocAttribute().FindStringSubmatch(line); m != nil {
			a.attributes[m[1]] = m[2][:min(len(m[2]), 200)]
			if label := strings.Replace(m[1], "revdate", "date", 1); isFieldLabel().MatchString(labelOf(label)) {
				out = append(out, "- "+label+": "+a.inline(m[2]))
			}
		} else if header == 2 && adocAuthor().MatchString(line) {
			out = append(out, "- Author: "+line)
		} else if m := adocRevision().FindStringSubmatch(line); m != nil && header == 3 {
			out = append(out, "- Date: "+m[1]+line[len(m[0]):])
		} else if strings.HasPrefix(line, "//") {
			out = append(out, commented([]string{line[2:]})...)
		} else if m := adocItem().FindStringSubmatch(line); m != nil {
			marker := "- "
			if m[1][0] == '.' {
				marker = "1. "
			}
			out = append(out, strings.Repeat("   ", len(m[1])-1)+marker+a.inline(m[2]))
		} else if m := adocTerm().FindStringSubmatch(line); m != nil {
			if m[2] == "" && i+1 < len(lines) && !adocItem().MatchString(lines[i+1]) && !adocDelimiter().MatchString(lines[i+1]) {
				i++
				m[2] = strings.TrimSpace(lines[i])
			}
			out = append(out, "- "+a.inline(m[1]+": "+m[2]))
		} else if len(line) > 1 && line[0] == '.' && line[1] != '.' {
			out = append(out, "**"+a.inline(line[1:])+"**", "")
		} else if line == "+" || line == "toc::[]" {
			out = append(out, "")
		} else {
			out = append(out, a.inline(strings.TrimSuffix(line, " +")))
		}
		style = ""
	}
	return out
}

func (a asciiDoc) delimited(delimiter, style string, lines []string, depth int) []string {
	switch {
	case delimiter[0] == '/':
		return commented(lines)
	case delimiter[0] == '|':
		return tableOf(adocRows(style, lines), a.inline)
	case delimiter == "--" && depth < deepestBlock:
		return a.blocks(lines, depth+1)
	case strings.Contains("=*_", delimiter[:1]) && depth < deepestBlock:
		return quoted(a.blocks(lines, depth+1))
	}
	_, language, _ := strings.Cut(strings.Trim(style, "[]"), ",")
	language, _, _ = strings.Cut(language, ",")
	return fenced(strings.TrimSpace(language), lines)
}

// adocRows deals the cells into as many columns as the style or the first line has.
func adocRows(style string, lines []string) [][]cell {
	var cells []cell
	width := 0
	if m := adocColumns().FindStringSubmatch(style); m != nil {
		width, _ = strconv.Atoi(m[1])
		width = cmp.Or(width, strings.Count(m[2], ",")+1)
	}
	for _, line := range lines {
		parts := strings.Split(line, "|")
		// A letter or two before a bar is the style of the cell.
		if len(cells) > 0 && (len(parts) == 1 || len(parts[0]) > 2) {
			cells[len(cells)-1].add(parts[0])
		}
		if cells = append(cells, newCells(parts[1:]...)...); width == 0 && (len(parts) > 2 || line == "") {
			width = len(cells)
		}
	}
	return slices.Collect(slices.Chunk(cells, max(width, 1)))
}

func (a asciiDoc) inline(text string) string {
	return adocInline().ReplaceAllStringFunc(text, func(markup string) string {
		switch m := adocInline().FindStringSubmatch(markup); {
		case m[1] != "":
			return "`" + m[1] + "`"
		case strings.HasPrefix(m[2], "image"):
			return "![" + m[4] + "](" + m[3] + ")"
		case strings.HasPrefix(m[2], "http"):
			return "[" + cmp.Or(m[4], m[3]) + "](" + m[2] + m[3] + ")"
		case m[2] != "":
			return "[" + cmp.Or(m[4], m[3]) + "](" + m[3] + ")"
		case m[5] != "":
			file, _, elsewhere := strings.Cut(m[5], "#")
			if !elsewhere && !Reads(file) || file == "" {
				return cmp.Or(m[6], m[5])
			} else if path.Ext(file) == "" {
				file += ".adoc"
			}
			return "[" + cmp.Or(m[6], Stem(file)) + "](" + file + ")"
		case m[7] != "":
			return cmp.Or(a.attributes[m[7]], markup)
		case m[8] != "":
			return "**" + a.inline(m[8]) + "**"
		}
		return markup
	})
}
