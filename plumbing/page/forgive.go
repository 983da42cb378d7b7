package page

import (
	"strings"
	"sync"
	"unicode"

	"go.yaml.in/yaml/v4"
)

type commentLine struct {
	line int
	text string
}

// forgive turns frontmatter as people type it into the YAML that they meant,
// line for line. It also lifts out the comments at the margin, which the YAML
// library would move or drop.
func forgive(header string) (string, []commentLine) {
	lines := strings.Split(header, "\n")
	var comments []commentLine
	var key string
	var listOpen bool
	aliases := sync.OnceValue(func() map[string]bool { return aliasesIn(header) })
	for i, line := range lines {
		content := strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") {
			comments = append(comments, commentLine{i + 1, content})
			lines[i] = ""
		} else if name, value, ok := cutKey(line); ok {
			key = name
			shape, _ := shapeOf(key)
			listOpen = (shape == listShape || key == "globs" || key == "paths") && value == ""
			continued := i+1 < len(lines) && continues(lines[i+1])
			if key == "reasoning_summary" && isSentence(value, aliases) {
				lines[i] = key + ": " + quote(value+takeContinuation(lines[i+1:]))
			} else if value != "" && !continued {
				lines[i] = key + ": " + forgiveValue(key, value)
			}
		} else if item, ok := strings.CutPrefix(content, "- "); ok && listOpen {
			indent := strings.ReplaceAll(line[:strings.IndexByte(line, '-')], "\t", "  ")
			lines[i] = indent + "- " + forgiveItem(key, strings.TrimSpace(item))
		}
	}
	return strings.Join(lines, "\n"), comments
}

// isSentence is true of a summary that is meant as it stands: "fixes #12" has
// no comment in it, and "&str" is a word unless an alias refers to it.
func isSentence(value string, aliases func() map[string]bool) bool {
	if strings.HasPrefix(value, "&") {
		return !aliases()[strings.Fields(value)[0][1:]]
	}
	return value != "" && !strings.ContainsAny(value[:1], `"'|>`) && !isAlias(value)
}

// aliasesIn gives the names that follow a "*", outside the summary's own line.
func aliasesIn(header string) map[string]bool {
	names := map[string]bool{}
	for line := range strings.Lines(header) {
		if strings.HasPrefix(line, "reasoning_summary") {
			continue
		}
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\n,[]{}", r) }) {
			if name, ok := strings.CutPrefix(word, "*"); ok {
				names[name] = true
			}
		}
	}
	return names
}

// continues is true of a line that carries on the value above it.
func continues(line string) bool {
	return strings.TrimSpace(line) != "" && strings.ContainsAny(line[:1], " \t]}")
}

// takeContinuation empties the lines that carry on a value, and gives their text.
func takeContinuation(lines []string) string {
	var text strings.Builder
	for i := 0; i < len(lines) && continues(lines[i]); i++ {
		text.WriteString(lines[i])
		lines[i] = ""
	}
	return text.String()
}

// isAlias is false of a glob, such as *.go.
func isAlias(value string) bool { return value[0] == '*' && !strings.ContainsAny(value[1:], " *./") }

// cutKey splits "key: value". The space may be missing after a key of ours.
func cutKey(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(line, ":")
	if !ok || key == "" || strings.ContainsAny(key[:1], " \t-") {
		return "", "", false
	}
	key = strings.TrimRight(key, " \t")
	name := strings.Trim(key, `"'`)
	if _, known := shapeOf(key); !known && !isMarkKey(key) && value != "" && value[0] != ' ' && value[0] != '\t' ||
		strings.Count(name, " ") > 2 || strings.ContainsFunc(name, notKeyRune) {
		return "", "", false
	}
	return key, strings.TrimSpace(value), true
}

func notKeyRune(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./$ ", r)
}

func forgiveValue(key, value string) string {
	shape, known := shapeOf(key)
	switch {
	case isPlain(value):
		return value
	case key == "tags" && hasHashWord(value) && !strings.ContainsAny(value, `"'`):
		tags, comment := cutComment(value)
		return quote(strings.Trim(tags, "[] ")) + comment
	case shape == listShape && strings.HasPrefix(value, "[["):
		return quote(value)
	}
	var doc yaml.Node
	err := yaml.Unmarshal([]byte("k: "+value), &doc)
	unclosed := strings.ContainsAny(value[:1], `[{"'`) && !strings.ContainsAny(value[1:], `]}"'`)
	alias := isAlias(value) || value[0] != '*' && err != nil && strings.Contains(err.Error(), "unknown anchor")
	if err != nil && !unclosed && !alias && (!known || shape == textShape || value[0] != '[') {
		return quote(value)
	}
	return value
}

func forgiveItem(key, item string) string {
	text, comment := cutComment(item)
	switch {
	case item == "" || key == "code" || item[0] == '"' || item[0] == '\'':
	case key == "tags" && hasHashWord(text), item[0] == '[', item[0] == '*' && !isAlias(item), strings.Contains(text, ": "):
		return quote(text) + comment
	}
	return item
}

// hasHashWord finds "#tag", which YAML would read as a comment.
func hasHashWord(value string) bool {
	text, _ := cutComment(value)
	return strings.Contains(text, "#")
}

// cutComment splits at a "#" that stands alone.
func cutComment(value string) (text, comment string) {
	if at := strings.Index(" "+value, " # "); at >= 0 {
		return strings.TrimSpace(value[:at]), " " + value[at:]
	}
	return value, ""
}
