package document

import (
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/text/markdown"
)

// fields is what a document says about itself, as Markdown, by label. Templates put
// that in frontmatter, in lines or a table at the top, or in sections of its own.
type fields map[string]string

var (
	isFieldLabel = phrase(`^(title|(current |decision |adr )?status|state|(decision |creation )?date|created( on| at)?|decided( on)?|(last )?(updated|modified)` +
		`|authors?|author s|deciders|decision makers|written by|proposed by|super[sc]ed(es|ed by)|replaces|replaced by|obsoletes|obsoleted by)$`)
	isPlaceholder = phrase(`^(|[-–—?]+|n/?a|none|tbd|todo|[\[{<].*[\]}>]|y{4}.m{2}.d{2})$`)
)

// labelOf makes "**Superseded-By**" and "superseded_by" alike.
func labelOf(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), notLetter), " ")
}

func (f fields) add(label, value string) {
	label, value = labelOf(label), strings.TrimSpace(value)
	if _, known := f[label]; !known && value != "" {
		f[label] = value
	}
}

func (f fields) get(labels ...string) string {
	for _, label := range labels {
		if f[label] != "" {
			return f[label]
		}
	}
	return ""
}

func readFields(p *page.Page, o outline) fields {
	f := fields{}
	for _, field := range p.Extra {
		key := strings.TrimPrefix(field.Key, page.OriginalPrefix)
		if label := labelOf(key); !field.IsComment() && f[label] == "" && (isFieldLabel().MatchString(label) || label == "lastmod") {
			f.add(key, strings.Join(p.Values(field.Key), ", "))
		}
	}
	f.add("supersedes", strings.Join(p.Supersedes, ", "))
	f.addLines(o.lead())
	for i, s := range o {
		heading := labelOf(s.Heading)
		if i == 0 && s.Level > 1 || slices.Contains([]string{"metadata", "meta", "header", "status", "document information"}, heading) {
			f.addLines(s.Text)
		}
		if label, value, _ := strings.Cut(s.Heading, ":"); i > 0 && labelOf(label) == "status" {
			f.add(label, value)
		}
		if s.Level > 0 && heading != "title" && heading != "state" && isFieldLabel().MatchString(heading) {
			f.add(heading, underHeading(s))
		}
	}
	return f
}

// addLines reads "Label: value", and tables with their labels down the side or along the top.
func (f fields) addLines(text string) {
	var columns []string
	isLabel := func(cell string) bool { return isFieldLabel().MatchString(labelOf(cell)) }
	lines := strings.Split(withoutCode(text), "\n")
	for i, line := range lines {
		label, value, labelled := strings.Cut(line, ":")
		switch cells := cellsOf(line); {
		case labelled && !strings.Contains(label, "|") && isLabel(label):
			if value = strings.Trim(value, " \t*_\\"); value == "" {
				value = itemsAfter(line, lines[i+1:])
			}
			f.add(label, strings.TrimSuffix(value, "<br>"))
		case len(cells) < 2:
			columns = nil
		case isTableRule(line):
		case columns != nil:
			for n := range min(len(cells), len(columns)) {
				f.add(columns[n], cells[n])
			}
		case slices.ContainsFunc(cells[1:], isLabel) && i+1 < len(lines) && isTableRule(lines[i+1]):
			columns = cells
		case isLabel(cells[0]):
			f.add(cells[0], cells[1])
		}
	}
}

// itemsAfter gives the list that a label leads into.
func itemsAfter(label string, lines []string) string {
	var items []string
	for _, line := range lines {
		if !listItem().MatchString(line) || listItem().MatchString(label) && indentOf(line) <= indentOf(label) {
			break
		}
		items = append(items, strings.TrimSpace(line))
	}
	return strings.Join(items, "\n")
}

var listItem = phrase(`^\s*([-*+]|\d{1,3}[.)])\s+`)

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func cellsOf(line string) []string {
	line = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), "|"), "|")
	cells := strings.Split(strings.ReplaceAll(line, `\|`, "\x00"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), "\x00", "|")
	}
	return cells
}

func isTableRule(line string) bool {
	return strings.Contains(line, "-") && strings.Contains(line, "|") && strings.Trim(line, "|-: \t\n") == ""
}

// withoutCode empties the code blocks.
func withoutCode(text string) string {
	var rest strings.Builder
	copied := 0
	for _, block := range markdown.CodeBlocks(text) {
		rest.WriteString(text[copied:block.Start])
		copied = block.End
	}
	return rest.String() + text[copied:]
}

// underHeading is a section's text without its heading.
func underHeading(s markdown.Section) string {
	if s.Level == 0 {
		return s.Text
	}
	heading, text, _ := strings.Cut(s.Text, "\n")
	if !strings.HasPrefix(strings.TrimSpace(heading), "#") {
		_, text, _ = strings.Cut(text, "\n") // the underline
	}
	return text
}
