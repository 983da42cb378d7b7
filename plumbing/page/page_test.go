package page_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"gitctx/plumbing/page"
	"gitctx/plumbing/text/invisible"
)

var auth = page.Ref{Type: page.Concept, Slug: "auth"}

const clean = `---
schema: ctx.page.v1
slug: auth
type: concept
author: dev
agent: claude
created: 2026-07-28T00:00:00Z
updated: 2026-07-28T14:02:11.123456789Z
parent_sha: ""
related:
  - stripe
  - jwt
tags:
  - a
  - b
reasoning_summary: "Auth: token flow, see #12"
code:
  - auth/login.go#Login
---
Body.
`

func parse(t *testing.T, text string) *page.Page {
	t.Helper()
	p, err := page.Parse(auth, []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return p
}

func handWritten() map[string]string {
	swap := func(old, typed string) string { return strings.Replace(clean, old, typed, 1) }
	const tags = "tags:\n  - a\n  - b"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	return map[string]string{
		"clean":            clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":              "\ufeff" + clean,
		"UTF-16":           utf16,
		"blank line first": "\n" + clean,
		"trailing spaces":  strings.Replace(clean, "\n", " \n", 19),
		"hidden":           swap("dev", "d\u200be\x1b[0mv"),
		"escaped hidden":   swap("dev", `"d\u202eev"`),
		"commas":           swap(tags, "tags: a, b"),
		"no space":         swap(tags, "tags:a,b"),
		"hashes":           swap(tags, "tags: #a #b"),
		"hash and comma":   swap(tags, "tags: a, #b, #A"),
		"hashes in flow":   swap(tags, "tags: [#a, #b]"),
		"hashes in list":   swap(tags, "tags:\n- #a\n- \"#B\"\n- b"),
		"tab indent":       swap(tags, "tags:\n\t- a\n\t- b"),
		"flow":             swap(tags, "tags: [A,\n  b]"),
		"wiki links":       swap("related:\n  - stripe\n  - jwt", "related: [[stripe]], [[jwt|tokens]]"),
		"wiki link list":   swap("  - stripe\n  - jwt", "  - [[stripe]]\n  - \"[[jwt]]\""),
		"plain date":       swap("2026-07-28T00:00:00Z", "2026-07-28"),
		"zoned date":       swap("2026-07-28T00:00:00Z", "2026-07-28 02:00:00 +0200"),
		"unquoted colon":   swap(`"Auth: token flow, see #12"`, "Auth: token flow, see #12"),
		"wrapped colon":    swap(`"Auth: token flow, see #12"`, "Auth: token\n  flow, see #12"),
		"summary lines":    swap(`"Auth: token flow, see #12"`, "|\n  Auth: token flow,\n\n  see #12"),
		"one anchor":       swap("code:\n  -", "code:"),
		"other name":       swap("slug: auth\ntype: concept", "slug: copied\ntype: note"),
		"no schema":        swap("schema: ctx.page.v1\n", ""),
		"empty lists":      swap("related:", "sources: []\nsupersedes:\nrelated:"),
	}
}

func TestHandWrittenFormsGiveTheCleanPage(t *testing.T) {
	t.Parallel()
	for name, text := range handWritten() {
		p := parse(t, text)
		if got := string(p.Bytes()); got != clean || !reflect.DeepEqual(p, parse(t, clean)) {
			t.Errorf("%s: got\n%s", name, got)
		}
		if !page.Same(auth, []byte(text), []byte(clean)) {
			t.Errorf("%s counts as changed", name)
		}
	}
}

func TestNoFrontmatter(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", "# Title\n\nText.\n", "---\nA ruler came first.\n\n---\nMore.\n", "---\n"} {
		if p := parse(t, body); !reflect.DeepEqual(p, &page.Page{Ref: auth, Body: body}) {
			t.Errorf("%q gave %+v", body, p)
		}
	}
}

const withExtras = `# who to ask
owner: Team: payments
review:
  by: [ana, "b c"]
  notes: |
    first
    second
empty:
status: draft # for now
# keep these short
tags: &t [a]
aliases: *t
# the end
`

func TestUnknownKeysAndCommentsAreKept(t *testing.T) {
	t.Parallel()
	const want = `# keep these short
tags:
  - a
# who to ask
owner: "Team: payments"
review:
  by: [ana, "b c"]
  notes: |
    first
    second
empty:
# for now
status: draft
aliases: [a]
# the end
---
`
	if _, got, _ := strings.Cut(string(parse(t, "---\n"+withExtras+"---\n").Bytes()), "parent_sha: \"\"\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestStoredLayoutIsKept(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("word ", 40) + "end"
	header := "tags:\n  - \"null\"\n  - \"true\"\n  - \"1e3\"\n  - \"2026-01-02\"\n  - 3d\n  - yes\n" +
		"flow: [" + strings.Repeat("item, ", 40) + "end]\n" +
		"nested:\n  list:\n    - " + long + "\n    - \"" + long + "\"\n---\n"
	if _, got, _ := strings.Cut(string(parse(t, "---\n"+header).Bytes()), "parent_sha: \"\"\n"); got != header {
		t.Errorf("got\n%s", got)
	}
}

func TestUnreadableFilesNameLineAndCause(t *testing.T) {
	t.Parallel()
	bomb := "---\nk0: &k0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("k%d: &k%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*k%d, ", i-1), 10))
	}
	for text, want := range map[string]string{
		"one\ncaf\xe9\n":                     ":2: invalid UTF-8",
		"one\ntwo\nt\x00":                    ":3: a NUL byte",
		"---\ntags: a\nBody.\n":              ":1: the frontmatter that starts here never ends",
		"---\nauthor: a\ntags: [a, b\n---\n": ":3: the frontmatter is not valid YAML",
		"---\nauthor: a\nstray\n---\n":       ":3: the frontmatter is not valid YAML",
		"---\nx:\n  a: 1\n b: 2\n---\n":      ":4: the frontmatter is not valid YAML",
		"---\ntags: a\ntags: b\n---\n":       `:3: "tags" is already set on line 2`,
		"---\n\ncreated: last week\n---\n":   ":3: created is not a date",
		"---\nauthor:\n  name: a\n---\n":     ":3: author takes text",
		"---\ncode:\n  - path: a.go\n---\n":  `:3: a code anchor is a path`,
		"---\nschema: ctx.page.v2\n---\n":    `:2: schema "ctx.page.v2" is newer than this git-ctx`,
		"---\na: &a [*a]\n---\n":             ":2: the frontmatter is too large or too deep",
		bomb + "---\n":                       ":6: the frontmatter is too large or too deep",
		strings.Repeat("x", page.MaxSize+1):  ": it has 1048577 bytes, over the limit of 1 MiB",
	} {
		_, err := page.Parse(auth, []byte(text))
		if _, ok := errors.AsType[*page.ParseError](err); !ok || !strings.HasPrefix(err.Error(), auth.Path()+want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestSame(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		local, base string
		want        bool
	}{
		{strings.Replace(clean, "14:02", "15:00", 1), clean, true},
		{strings.Replace(clean, "author: dev\n", "", 1), clean, true},
		{clean, strings.Replace(clean, "author: dev\n", "", 1), true},
		{"---\na: [\r\n---\r\n", "---\na: [\n---\n", true},
		{strings.Replace(clean, "dev", "ana", 1), clean, false},
		{strings.Replace(clean, "tags:", "# why\ntags:", 1), clean, false},
		{clean + "\n", clean, false},
		{"caf\xe9", "caf\xe8", false},
	} {
		if got := page.Same(auth, []byte(c.local), []byte(c.base)); got != c.want {
			t.Errorf("got %v for\n%s", got, c.local)
		}
	}
}

func TestAnyPageRoundTrips(t *testing.T) {
	t.Parallel()
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"---\n", ": ", " #", "# ", "\n", "\r\n", `"`, "'", `\`, "- ", "[", "]", "{", "&a", "*a", "|", ",", "null", "true", "0x1f", "1e3", "2026-01-01", "🎉", "a",
	}))
	text := rapid.Map(rapid.SliceOfN(piece, 0, 5), func(pieces []string) string { return strings.Join(pieces, "") })
	list := rapid.SliceOfN(text, 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		p := &page.Page{
			Ref: auth, Author: text.Draw(t, "author"), Summary: text.Draw(t, "summary"), Body: text.Draw(t, "body"),
			Tags: list.Draw(t, "tags"), Sources: list.Draw(t, "sources"), Created: time.Unix(0, rapid.Int64Min(1).Draw(t, "created")),
			Code: []page.Anchor{{Ref: text.Draw(t, "ref"), Commit: text.Draw(t, "commit")}},
		}
		data := p.Bytes()
		got, err := page.Parse(auth, data)
		if err != nil {
			t.Fatalf("%v in\n%s", err, data)
		}
		if got.Summary != invisible.OneLine(p.Summary) || got.Author != invisible.OneLine(p.Author) || got.Body != page.CleanText(p.Body) ||
			!reflect.DeepEqual(got.Tags, page.NormalizeTags(p.Tags)) || !got.Created.Equal(p.Created) || !bytes.Equal(got.Bytes(), data) {
			t.Fatalf("got %+v from\n%s", got, data)
		}
		var strict struct {
			Summary string `yaml:"reasoning_summary"`
		}
		header, _, _ := bytes.Cut(data, []byte("\n---\n"))
		if err := yaml.Unmarshal(header, &strict); err != nil || strict.Summary != got.Summary {
			t.Fatalf("another YAML reader gets %q, %v from\n%s", strict.Summary, err, data)
		}
	})
}

// FuzzParse checks that whatever can be read has a clean form, which reads
// back as the same page.
func FuzzParse(f *testing.F) {
	for _, text := range handWritten() {
		f.Add([]byte(text))
	}
	f.Add([]byte("---\n" + withExtras + "code:\n  - {ref: a.go, commit: 123, fingerprint: f}\n---\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := page.Parse(auth, data)
		if err != nil {
			return
		}
		// The extra line takes a page off the short cut for plain frontmatter.
		if rest, ok := bytes.CutPrefix(data, []byte("---\nschema:")); ok {
			if long := parse(t, "---\n\nschema:"+string(rest)); !reflect.DeepEqual(p, long) {
				t.Fatalf("read as\n%+v\nand as\n%+v", p, long)
			}
		}
		once := p.Bytes()
		if twice := parse(t, string(once)).Bytes(); !bytes.Equal(once, twice) {
			t.Fatalf("the clean form\n%s\nbecame\n%s", once, twice)
		}
		if strings.Contains(p.Abstract(), "\n") {
			t.Fatalf("the abstract %q has several lines", p.Abstract())
		}
	})
}

func BenchmarkParse(b *testing.B) {
	data := []byte(clean + strings.Repeat("A sentence of an ordinary page, and its end.\n", 60))
	for b.Loop() {
		if _, err := page.Parse(auth, data); err != nil {
			b.Fatal(err)
		}
	}
}
