package page

import (
	"bytes"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"gitctx/plumbing/text/invisible"
)

// Bytes is the page's clean form. Keys whose value is zero are left out, so
// call [Page.Fill] first to have all the required ones.
func (p *Page) Bytes() []byte {
	w := writer{comments: map[string]string{}}
	for _, f := range p.Extra {
		if f.IsComment() {
			w.comments[f.Key] = f.YAML
		}
	}
	w.Grow(len(p.Body) + 512)
	w.WriteString("---\n")
	w.text("schema", Schema)
	w.text("slug", string(p.Slug))
	w.text("type", string(p.Type))
	w.text("author", p.Author)
	w.text("agent", p.Agent)
	w.time("created", p.Created)
	w.time("updated", p.Updated)
	w.entry("parent_sha", ` ""`)
	w.list("sources", cleanSlugs(p.Sources))
	w.list("related", cleanSlugs(p.Related))
	w.list("tags", NormalizeTags(p.Tags))
	w.text("reasoning_summary", p.Summary)
	w.anchors(p.Code)
	w.list("supersedes", cleanSlugs(p.Supersedes))
	for _, f := range p.Extra {
		if !f.IsComment() {
			w.unknown(f)
		}
	}
	for _, f := range p.Extra {
		if f.IsComment() {
			w.comment(f.Key)
		}
	}
	w.WriteString("---\n")
	w.WriteString(CleanText(p.Body))
	return w.Bytes()
}

type writer struct {
	bytes.Buffer
	comments map[string]string // not yet written
}

func commentKey(key string) string { return strings.TrimSpace("# " + key) }

func (w *writer) comment(key string) {
	for line := range strings.Lines(w.comments[key]) {
		w.WriteString("#" + strings.TrimPrefix(strings.TrimSpace(invisible.Remove(line)), "#") + "\n")
	}
	delete(w.comments, key)
}

// entry writes a key, under its comment, unless it has no value.
func (w *writer) entry(key, value string) {
	if value != "" {
		w.comment(commentKey(key))
		w.WriteString(key + ":" + value + "\n")
	}
}

func (w *writer) text(key, value string) {
	if value = invisible.OneLine(value); value != "" {
		w.entry(key, " "+scalar(value))
	}
}

func (w *writer) time(key string, t time.Time) {
	if !t.IsZero() {
		w.entry(key, " "+t.UTC().Format(time.RFC3339Nano))
	}
}

func (w *writer) list(key string, items []string) {
	var value strings.Builder
	for _, item := range items {
		value.WriteString("\n  - " + scalar(item))
	}
	w.entry(key, value.String())
}

func (w *writer) anchors(anchors []Anchor) {
	var value strings.Builder
	for _, a := range anchors {
		ref, commit, fingerprint := invisible.OneLine(a.Ref), invisible.OneLine(a.Commit), invisible.OneLine(a.Fingerprint)
		switch {
		case ref == "":
			continue
		case commit == "" && fingerprint == "":
			value.WriteString("\n  - " + scalar(ref))
			continue
		}
		value.WriteString("\n  - ref: " + scalar(ref))
		if commit != "" {
			value.WriteString("\n    commit: " + scalar(commit))
		}
		if fingerprint != "" {
			value.WriteString("\n    fingerprint: " + scalar(fingerprint))
		}
	}
	w.entry("code", value.String())
}

func (w *writer) unknown(f Field) {
	w.comment(commentKey(f.Key))
	if strings.Contains(f.Key, ":") {
		w.WriteString(quote(f.Key) + ":")
	} else {
		w.WriteString(scalar(f.Key) + ":")
	}
	value := CleanText(f.YAML)
	switch {
	case value == "":
	case isBlockCollection(value):
		w.WriteString("\n  " + strings.ReplaceAll(value, "\n", "\n  "))
	default:
		w.WriteString(" " + value)
	}
	w.WriteString("\n")
}

// isBlockCollection is true of YAML that cannot start on its key's line.
func isBlockCollection(value string) bool {
	if isPlain(value) {
		return false
	}
	var doc yaml.Node
	if yaml.Unmarshal([]byte(value), &doc) != nil || len(doc.Content) == 0 {
		return false
	}
	return doc.Content[0].Kind != yaml.ScalarNode && doc.Content[0].Style&yaml.FlowStyle == 0
}

// TextField is an unknown key whose value is one line of text.
func TextField(key, value string) Field {
	return Field{Key: key, YAML: scalar(invisible.OneLine(value))}
}

// scalar writes one clean line so that any YAML reader gets that string. The
// library's encoder would turn emoji into escapes, and costs more than the rest
// of a page.
func scalar(text string) string {
	if isPlain(text) && readsAsText(text) {
		return text
	}
	return quote(text)
}

// readsAsText is false of plain text that YAML takes for a null, a boolean, a
// number or a date.
func readsAsText(plain string) bool {
	switch plain {
	case "null", "Null", "NULL", "true", "True", "TRUE", "false", "False", "FALSE":
		return false
	}
	if plain[0] > '9' {
		return true
	}
	var doc yaml.Node
	return yaml.Unmarshal([]byte(plain), &doc) == nil && doc.Content[0].Tag == "!!str"
}

func quote(text string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`) + `"`
}

// isPlain is true of text that holds no YAML syntax.
func isPlain(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return (unicode.IsLetter(first) || unicode.IsDigit(first)) && !strings.ContainsAny(text, "\t\n") &&
		!strings.Contains(text, ": ") && !strings.Contains(text, " #") &&
		!strings.HasSuffix(text, ":") && !strings.HasSuffix(text, " ")
}
