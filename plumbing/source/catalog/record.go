package catalog

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/document"
	"gitctx/plumbing/text/invisible"
	"gitctx/plumbing/text/markdown"
	"gitctx/plumbing/text/search"
)

// Entry is a page without its body.
type Entry struct {
	page.Ref
	Path         string        `json:"path"`
	Summary      string        `json:"summary"` // its own, else its first sentence
	Tags         []string      `json:"tags"`
	Author       string        `json:"author,omitempty"`
	Agent        string        `json:"agent,omitempty"`
	Updated      time.Time     `json:"updated,omitzero"` // zero for a hand-written page that was never pushed
	Code         []page.Anchor `json:"code"`
	Supersedes   []string      `json:"supersedes"`
	SupersededBy []page.Ref    `json:"superseded_by"`
	// Source and Drift are not known to the catalog, and are filled in by its readers.
	Source string `json:"source,omitempty"`
	Drift  *Drift `json:"drift,omitempty"`
}

// Drift is what the server has made of a page, and this copy lacks.
type Drift struct {
	// Summary is the server's conclusion: the page's, or its successor's.
	Summary      string   `json:"summary,omitempty"`
	Sections     string   `json:"sections,omitempty"` // as in a push preview
	Deleted      bool     `json:"deleted,omitzero"`
	Conflict     bool     `json:"conflict,omitzero"`
	SupersededBy page.Ref `json:"superseded_by,omitzero"`
	RenamedTo    page.Ref `json:"renamed_to,omitzero"`
	// LateSave means that the change was here, until an editor saved an older copy over it.
	LateSave bool `json:"late_save,omitzero"`
}

// Name is the slug, after its source's name if that has one.
func (e Entry) Name() string { return strings.TrimPrefix(e.Source+":"+string(e.Slug), ":") }

// Superseded reports whether another page has retired this one.
func (e Entry) Superseded() bool { return len(e.SupersededBy) > 0 }

const maxSummary = 1000 // characters

// record is what is stored of a page file. Its fields are all text, so that a
// decoded one only points into its shelf, and a pass over all pages allocates nothing.
type record struct {
	kind, slug, blob string
	saved            string // the file's time, in nanoseconds
	problem          string // "line cause"; the fields below are then empty

	summary, author, agent string
	updated                string // RFC 3339
	tags, supersedes       list
	links                  list // see linksOf
	named                  list // what may be paths and symbols in its prose
	code                   list // ref, commit and fingerprint of each anchor

	name, topic hashes // the words of the slug, and of slug and summary
	sketch      hashes // of the body

	encoded string // starts with this record, if it was decoded
}

func (r *record) fields() [17]*string {
	return [...]*string{
		&r.kind, &r.slug, &r.blob, &r.saved, &r.problem, &r.summary, &r.author, &r.agent, &r.updated,
		(*string)(&r.tags), (*string)(&r.supersedes), (*string)(&r.links), (*string)(&r.named), (*string)(&r.code),
		(*string)(&r.name), (*string)(&r.topic), (*string)(&r.sketch),
	}
}

func (r *record) encode(encoded []byte) []byte {
	for _, field := range r.fields() {
		encoded = append(binary.AppendUvarint(encoded, uint64(len(*field))), *field...)
	}
	return encoded
}

// decode reads the record that encoded starts with, and gives the rest.
func (r *record) decode(encoded string) string {
	r.encoded = encoded
	for _, field := range r.fields() {
		length, width := int(encoded[0]), 1
		if length >= 0x80 {
			long, n := binary.Uvarint([]byte(encoded[:min(len(encoded), binary.MaxVarintLen32)]))
			length, width = int(long), n
		}
		*field, encoded = encoded[width:width+length], encoded[width+length:]
	}
	return encoded
}

func newRecord(ref page.Ref, file loaded, saved int64, vocabulary *search.Vocabulary) *record {
	r := &record{kind: string(ref.Type), slug: string(ref.Slug)}
	if p := file.page; p != nil {
		vocabulary.Trim()
		r = describe(p)
		r.links, r.named = linksOf(p), listOf(document.Names(p.Summary+"\n\n"+p.Body))
		r.name, r.topic = termHashes(r.slug, vocabulary), termHashes(r.slug+" "+r.summary, vocabulary)
		r.sketch = sketch(p.Body)
	} else {
		r.problem = strconv.Itoa(file.problem.Line) + " " + invisible.OneLine(file.problem.Cause)
	}
	r.blob, r.saved = string(file.blob[:]), strconv.FormatInt(saved, 36)
	return r
}

// describe fills what an [Entry] needs.
func describe(p *page.Page) *record {
	r := &record{
		kind: string(p.Type), slug: string(p.Slug), author: p.Author, agent: p.Agent,
		summary: markdown.Shorten(p.Abstract(), maxSummary),
		tags:    listOf(p.Tags), supersedes: listOf(p.Supersedes),
	}
	if updated := cmp.Or(p.Updated, p.Created); !updated.IsZero() {
		r.updated = updated.UTC().Format(time.RFC3339Nano)
	}
	var code []string
	for _, anchor := range p.Code {
		code = append(code, anchor.Ref, anchor.Commit, anchor.Fingerprint)
	}
	r.code = listOf(code)
	return r
}

func (r *record) ref() page.Ref { return page.Ref{Type: page.Type(r.kind), Slug: page.Slug(r.slug)} }

func (r *record) entry(retired successors) Entry {
	return Entry{
		Ref: r.ref(), Path: r.ref().Path(), Summary: r.summary, Author: r.author, Agent: r.agent,
		Tags:         slices.AppendSeq(make([]string, 0, r.tags.len()), r.tags.items()),
		SupersededBy: retired[r.ref()],
		Supersedes:   slices.Collect(r.supersedes.items()), Updated: r.updatedTime(), Code: slices.Collect(r.anchors()),
	}
}

func (r *record) updatedTime() (updated time.Time) {
	if r.updated != "" {
		updated, _ = time.Parse(time.RFC3339Nano, r.updated) // we wrote it
	}
	return updated
}

func (r *record) anchors() iter.Seq[page.Anchor] {
	code := string(r.code)
	return func(yield func(page.Anchor) bool) {
		for rest := code; rest != ""; {
			var a page.Anchor
			a.Ref, rest, _ = strings.Cut(rest, "\n")
			a.Commit, rest, _ = strings.Cut(rest, "\n")
			if a.Fingerprint, rest, _ = strings.Cut(rest, "\n"); !yield(a) {
				return
			}
		}
	}
}

func (r *record) parseError() page.ParseError {
	number, cause, _ := strings.Cut(r.problem, " ")
	line, _ := strconv.Atoi(number) // we wrote it
	return page.ParseError{Path: r.ref().Path(), Line: line, Cause: cause}
}

// list is items that each end in a line break, which no cleaned item holds.
type list string

func listOf(items []string) list {
	if len(items) == 0 {
		return ""
	}
	return list(strings.Join(items, "\n") + "\n")
}

func (l list) len() int { return strings.Count(string(l), "\n") }

func (l list) items() iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := string(l); rest != ""; {
			var item string
			if item, rest, _ = strings.Cut(rest, "\n"); !yield(item) {
				return
			}
		}
	}
}

func (l list) has(wanted string) bool {
	for item := range l.items() {
		if item == wanted {
			return true
		}
	}
	return false
}
