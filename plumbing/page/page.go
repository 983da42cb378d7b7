// Package page is the ctx.page.v1 format: a page's name ([Ref]), its contents
// ([Page]), reading it as people and editors really save it ([Parse]) and
// writing its one clean form ([Page.Bytes]).
package page

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"gitctx/plumbing/text/invisible"
	"gitctx/plumbing/text/markdown"
)

// Schema names the format that this version reads and writes.
const Schema = "ctx.page.v1"

// HumanAgent is the agent of a page that no agent wrote.
const HumanAgent = "human"

// Page is a page's frontmatter and body. A key that the file lacks is zero.
type Page struct {
	Ref
	Author, Agent          string
	Created, Updated       time.Time
	Sources, Related, Tags []string
	Summary                string
	Code                   []Anchor
	Supersedes             []string
	Extra                  []Field
	Body                   string
}

// Anchor ties a page to code. Commit and Fingerprint are empty until it is pinned.
type Anchor struct {
	Ref         string `json:"ref"`
	Commit      string `json:"commit,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Field is frontmatter that we keep without understanding it: an unknown key
// with its value as YAML, or the comment lines that go with a key. The comment
// on "tags" has the Key "# tags", so comments merge and diff like any field.
type Field struct {
	Key, YAML string
}

// IsComment tells comment lines from a key's value.
func (f Field) IsComment() bool { return strings.HasPrefix(f.YAML, "#") }

// SetField replaces the field with that key, or adds it.
func (p *Page) SetField(field Field) {
	if i := slices.IndexFunc(p.Extra, func(f Field) bool { return f.Key == field.Key }); i >= 0 {
		p.Extra[i] = field
	} else {
		p.Extra = append(p.Extra, field)
	}
}

// Clone returns a copy that shares nothing with p.
func (p *Page) Clone() *Page {
	c := *p
	c.Sources, c.Related, c.Tags = slices.Clone(p.Sources), slices.Clone(p.Related), slices.Clone(p.Tags)
	c.Code, c.Supersedes, c.Extra = slices.Clone(p.Code), slices.Clone(p.Supersedes), slices.Clone(p.Extra)
	return &c
}

// Fill copies the author, agent and dates that p lacks. from may be nil.
func (p *Page) Fill(from *Page) {
	if from == nil {
		return
	}
	p.Author, p.Agent = cmp.Or(p.Author, from.Author), cmp.Or(p.Agent, from.Agent)
	if p.Created.IsZero() {
		p.Created = from.Created
	}
	if p.Updated.IsZero() {
		p.Updated = from.Updated
	}
}

// Abstract is one line on the page: its summary, else its first sentence.
func (p *Page) Abstract() string {
	if summary := invisible.OneLine(markdown.StripComments(p.Summary)); summary != "" {
		return summary
	}
	return markdown.FirstSentence(p.Body)
}

// StripComments removes the comments outside code from all of the page's
// text, for a reader from whom they are withheld.
func (p *Page) StripComments() {
	texts := []*string{&p.Author, &p.Agent, &p.Summary, &p.Body}
	for _, list := range [...][]string{p.Sources, p.Related, p.Tags, p.Supersedes} {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for i := range p.Code {
		texts = append(texts, &p.Code[i].Ref)
	}
	for i := range p.Extra {
		texts = append(texts, &p.Extra[i].YAML)
	}
	for _, text := range texts {
		*text = markdown.StripComments(*text)
	}
}

// Same reports whether local differs from base in nothing but layout, line
// ends, hidden characters, "updated" and the keys that a push fills in.
func Same(ref Ref, local, base []byte) bool {
	if bytes.Equal(local, base) || bytes.Equal(local, AsPulled(base)) {
		return true
	}
	mine, mineErr := Parse(ref, local)
	theirs, theirsErr := Parse(ref, base)
	if mineErr != nil || theirsErr != nil {
		// Cleaning makes all invalid bytes alike, which would hide an edit.
		return utf8.Valid(local) && CleanText(string(local)) == CleanText(string(base))
	}
	mine.Fill(theirs)
	theirs.Fill(mine)
	mine.Updated = theirs.Updated
	return bytes.Equal(mine.Bytes(), theirs.Bytes())
}

// AsPulled is the file for a server's version: its bytes, less hidden characters.
// One in another encoding stays as it is, and is cleaned when it is parsed.
func AsPulled(data []byte) []byte { return invisible.RemoveBytes(data) }

// CleanText gives text as a page stores it: LF line ends, no hidden characters.
func CleanText(text string) string {
	return strings.ReplaceAll(invisible.Remove(text), "\r\n", "\n")
}

// NormalizeTags gives tags in lower case, without "#" and without repeats.
// "a, b" and "#a #b" are two tags each.
func NormalizeTags(tags []string) []string {
	var split []string
	for _, tag := range tags {
		tag = strings.ReplaceAll(invisible.OneLine(strings.ToLower(tag)), " #", ",")
		for part := range strings.SplitSeq(tag, ",") {
			split = append(split, strings.TrimLeft(part, "# "))
		}
	}
	return cleanList(split)
}

// cleanSlugs is cleanList for names of pages, which may be typed as [[slug|text]].
func cleanSlugs(names []string) []string {
	names = cleanList(names)
	for i, name := range names {
		inner, opened := strings.CutPrefix(name, "[[")
		inner, closed := strings.CutSuffix(inner, "]]")
		if opened && closed && !strings.ContainsAny(inner, "[]") {
			names[i], _, _ = strings.Cut(inner, "|")
		}
	}
	return cleanList(names)
}

// cleanList makes each item one line, and drops empty and repeated ones.
func cleanList(items []string) []string {
	var clean []string
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		if item = invisible.OneLine(item); item != "" && !seen[item] {
			seen[item] = true
			clean = append(clean, item)
		}
	}
	return clean
}

// NewestFirst compares the dates of two pages. A hand-written page has none
// until it is pushed, and is the newest of all.
func NewestFirst(a, b time.Time) int {
	if a.IsZero() != b.IsZero() {
		return a.Compare(b)
	}
	return b.Compare(a)
}
