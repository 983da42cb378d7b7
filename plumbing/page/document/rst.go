package document

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// deepestBlock bounds nesting, each level of which copies its lines.
const deepestBlock = 12

var (
	rstDirective = phrase(`^\.\. +(?:\|[^|]+\| +)?([\w:-]+)::\s*(.*)`)
	rstTarget    = phrase("^\\.\\. +_`?([^:`]+)`?: *(\\S*)")
	rstField     = phrase("^:([^:`]+):(?: +(.*))?$")
	rstItem      = phrase(`^([-*+•]|\(?(?:\d{1,3}|#)[.)]) +`)
	rstTableRule = phrase(`^=+( +=+)+$`)
	rstInline    = phrase("``(.+?)``|:([\\w:-]+):`([^`]+)`|`([^`]+)`__?")
)

// rst turns reStructuredText into Markdown. What it does not know, it keeps as code.
type rst struct {
	styles  []string          // of headings, in the order met
	targets map[string]string // of named links
}

func fromRST(text string) string {
	r := &rst{targets: map[string]string{}}
	lines := linesOf(strings.ReplaceAll(text, "\t", "        "))
	for _, line := range lines {
		if m := rstTarget().FindStringSubmatch(line); m != nil {
			r.targets[strings.ToLower(m[1])] = m[2]
		}
	}
	return joinLines(r.blocks(lines, 0))
}

func (r *rst) blocks(lines []string, depth int) (out []string) {
	if depth > deepestBlock {
		return fenced("", lines)
	}
	literal := false
	for len(lines) > 0 {
		line, used := lines[0], 1
		if line == "" {
			out, lines = append(out, ""), lines[1:]
			continue
		}
		var made []string
		body := func() []string { // the indented lines below
			block := indented(lines[1:])
			used += len(block)
			return dedent(block)
		}
		if title, n := r.heading(lines); n > 0 {
			made, used = []string{title}, n
		} else if line[0] == ' ' {
			block := indented(lines)
			if made, used = fenced("", dedent(block)), len(block); !literal {
				made = r.blocks(dedent(block), depth+1)
			}
		} else if m := rstDirective().FindStringSubmatch(line); m != nil {
			made = r.directive(m[1], m[2], body(), depth)
		} else if m := rstTarget().FindStringSubmatch(line); m != nil {
			if m[2] != "" {
				made = []string{"", "[" + m[1] + "]: " + m[2]}
			}
		} else if line == ".." || strings.HasPrefix(line, ".. ") && !strings.HasPrefix(line, ".. [") {
			made = commented(append([]string{line[2:]}, body()...))
		} else if m := rstField().FindStringSubmatch(line); m != nil {
			made = []string{"- " + m[1] + ": " + r.inline(strings.TrimSpace(m[2]+" "+strings.Join(body(), " ")))}
		} else if marker := rstItem().FindString(line); marker != "" {
			made = item(marker, r.blocks(append([]string{line[len(marker):]}, body()...), depth+1))
		} else if strings.HasPrefix(line, "+-") && strings.HasSuffix(line, "-+") || rstTableRule().MatchString(line) {
			made, used = r.table(lines)
		} else {
			// A paragraph is converted whole, since a link may span its lines.
			for used < len(lines) && lines[used] != "" && lines[used][0] != ' ' {
				if _, n := r.heading(lines[used:]); n > 0 {
					break
				}
				used++
			}
			text := r.inline(strings.Join(lines[:used], "\n"))
			if rest, ok := strings.CutSuffix(text, "::"); ok {
				if text = strings.TrimSpace(rest); text == rest && rest != "" {
					text += ":"
				}
			}
			made = strings.Split(text, "\n")
		}
		literal = strings.HasSuffix(lines[used-1], "::")
		out, lines = append(out, made...), lines[used:]
	}
	return out
}

// heading gives the title that lines start with, and how many of them it takes.
func (r *rst) heading(lines []string) (string, int) {
	isRule := func(i int) bool {
		return i < len(lines) && len(lines[i]) >= 3 && strings.Contains("=-~^\"'`#*+_:.<>", lines[i][:1]) && strings.Trim(lines[i], lines[i][:1]) == ""
	}
	var style, title string
	switch {
	case isRule(0) && isRule(2) && lines[1] != "":
		style, title = lines[0][:2], lines[1]
	case !isRule(0) && isRule(1) && lines[0][0] != ' ':
		style, title = lines[1][:1], lines[0]
	default:
		return "", 0
	}
	if !slices.Contains(r.styles, style) {
		r.styles = append(r.styles, style)
	}
	return strings.Repeat("#", min(slices.Index(r.styles, style)+1, 6)) + " " + r.inline(strings.TrimSpace(title)), len(style) + 1
}

func (r *rst) directive(name, argument string, body []string, depth int) []string {
	content := body
	for len(content) > 0 && rstField().MatchString(content[0]) {
		content = content[1:]
	}
	switch name = strings.ToLower(name); name {
	case "code", "code-block", "sourcecode":
		return fenced(argument, content)
	case "image", "figure":
		return append([]string{"![](" + argument + ")"}, r.blocks(content, depth+1)...)
	case "contents", "sectnum", "highlight":
		return nil
	case "note", "warning", "tip", "important", "caution", "attention", "hint", "danger", "admonition", "seealso":
		return quoted(r.blocks(append([]string{strings.ToUpper(name[:1]) + name[1:] + ": " + argument}, content...), depth+1))
	case "list-table":
		var rows [][]cell
		for _, line := range content {
			line = strings.TrimSpace(line)
			if rest, ok := strings.CutPrefix(line, "* "); ok {
				rows, line = append(rows, nil), strings.TrimSpace(rest)
			}
			if last := len(rows) - 1; last >= 0 && (strings.HasPrefix(line, "-") || len(rows[last]) == 0) {
				rows[last] = append(rows[last], cell(strings.TrimPrefix(line, "-")))
			} else if last >= 0 {
				rows[last][len(rows[last])-1].add(line)
			}
		}
		return append([]string{argument}, tableOf(rows, r.inline)...)
	}
	return fenced("rst", append([]string{".. " + name + ":: " + argument}, body...))
}

// table reads a grid table or a simple one, up to the next blank line.
func (r *rst) table(lines []string) (out []string, used int) {
	if used = slices.Index(lines, ""); used < 0 {
		used = len(lines)
	}
	var rows [][]cell
	continues := false
	for _, line := range lines[:used] {
		if strings.Trim(line, "+-= ") == "" {
			continues = false
			continue
		}
		cells := cellsOf(line)
		if lines[0][0] == '=' {
			cells = columnsOf(line, lines[0])
			continues = cells[0] == "" && len(rows) > 0
		}
		if continues && len(cells) == len(rows[len(rows)-1]) {
			for i, text := range cells {
				rows[len(rows)-1][i].add(text)
			}
		} else {
			rows = append(rows, newCells(cells...))
		}
		continues = true
	}
	return tableOf(rows, r.inline), used
}

// columnsOf cuts a line where the columns of a rule such as "==== ===" start.
func columnsOf(line, rule string) (cells []string) {
	start, column := 0, 0
	for at := 0; at < len(line) && column < len(rule); column++ {
		if column > 0 && rule[column] == '=' && rule[column-1] == ' ' {
			cells, start = append(cells, strings.TrimSpace(line[start:at])), at
		}
		_, size := utf8.DecodeRuneInString(line[at:])
		at += size
	}
	return append(cells, line[start:])
}

func (r *rst) inline(text string) string {
	return rstInline().ReplaceAllStringFunc(text, func(markup string) string {
		m := rstInline().FindStringSubmatch(markup)
		if m[1] != "" {
			return "`" + m[1] + "`"
		}
		label := strings.Join(strings.Fields(m[3]+m[4]), " ")
		target := label
		open := strings.LastIndex(label, "<")
		explicit := open >= 0 && strings.HasSuffix(label, ">")
		if explicit {
			if target, label = label[open+1:len(label)-1], strings.TrimSpace(label[:open]); label == "" {
				label = target
			}
		}
		switch role := m[2]; {
		case role == "doc" && path.Ext(target) != ".rst":
			target += ".rst"
		case role == "ref" || role == "term":
			return label
		case role == "pep" || role == "rfc":
			return strings.ToUpper(role) + " " + label
		case role != "" && role != "doc":
			return "`" + strings.TrimPrefix(label, "~") + "`"
		case !explicit && role == "":
			if target = r.targets[strings.ToLower(label)]; target == "" {
				return label
			}
		}
		return "[" + label + "](" + target + ")"
	})
}

// indented gives the indented lines that lines start with, less the blank ones at their end.
func indented(lines []string) []string {
	end := 0
	for i, line := range lines {
		if line != "" && line[0] != ' ' {
			break
		} else if line != "" {
			end = i + 1
		}
	}
	return lines[:end]
}

func dedent(lines []string) []string {
	least := -1
	for _, line := range lines {
		if line != "" && (least < 0 || indentOf(line) < least) {
			least = indentOf(line)
		}
	}
	out := make([]string, len(lines))
	for i, line := range lines {
		if line != "" {
			out[i] = line[least:]
		}
	}
	return out
}

func item(marker string, lines []string) []string {
	first := "- "
	if strings.ContainsAny(marker, ".)") {
		first = strings.Replace(strings.Trim(marker, "(.) "), "#", "1", 1) + ". "
	}
	for i, line := range lines {
		if i == 0 {
			lines[i] = first + line
		} else if line != "" {
			lines[i] = strings.Repeat(" ", len(first)) + line
		}
	}
	return lines
}
