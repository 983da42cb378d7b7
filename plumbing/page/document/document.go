// Package document reads what people write down outside our pages: decision
// records, RFCs, rule files and notes, in Markdown, reStructuredText or AsciiDoc.
// It touches neither disk nor git. Start at [Read].
package document

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/text/markdown"
)

// Document is one file, understood.
type Document struct {
	// Page has the frontmatter, and the body as Markdown. It has no name yet.
	Page *page.Page
	// Digest tells one version of the file from another.
	Digest string

	name    string
	outline outline
	fields  fields
}

// ErrFormat is the error for a name that [Reads] refuses.
var ErrFormat = errors.New("not Markdown, reStructuredText or AsciiDoc")

// converter gives what turns a file of this name into Markdown, or nil.
func converter(name string) func(string) string {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown", ".mdx", ".mdc":
		return func(body string) string { return body }
	case ".rst":
		return fromRST
	case ".adoc", ".asciidoc":
		return fromAsciiDoc
	}
	return nil
}

// Reads reports whether a file's name is that of a document.
func Reads(name string) bool { return converter(name) != nil }

// Stem drops the extension of a document.
func Stem(name string) string {
	if Reads(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// Read takes the format from the name, which has forward slashes.
func Read(name string, data []byte) (*Document, error) {
	convert := converter(name)
	if convert == nil {
		return nil, ErrFormat
	}
	p, err := page.ParseForeign(data)
	if err != nil {
		return nil, fmt.Errorf("line %d: %s", err.Line, err.Cause)
	}
	if strings.TrimSpace(p.Body+p.Summary) == "" && len(p.Extra) == 0 {
		return nil, errors.New("empty")
	}
	d := &Document{Page: p, Digest: Digest(p), name: name}
	p.Body = convert(p.Body)
	liftKeys(p)
	d.outline = outlineOf(withoutProperties(p.Body))
	d.fields = readFields(p, d.outline)
	return d, nil
}

// Digest is taken of the clean form, so that a checkout with CRLF is no change.
func Digest(p *page.Page) string {
	sum := sha256.Sum256(p.Bytes())
	return hex.EncodeToString(sum[:6])
}

// Authors is one line, and empty if the document names nobody.
func (d *Document) Authors() string {
	named := d.fields.get("authors", "author", "author s", "deciders", "decision makers", "written by", "proposed by")
	var names []string
	for _, p := range markdown.Paragraphs(named) {
		if !isPlaceholder().MatchString(p.Text) {
			names = append(names, p.Text)
		}
	}
	return cmp.Or(d.Page.Author, markdown.Shorten(strings.Join(names, ", "), maxSummary))
}

// Lead is the Markdown above the first section.
func (d *Document) Lead() string { return d.outline.lead() }

// ComparesOptions reports whether the document has a section on alternatives.
func (d *Document) ComparesOptions() bool {
	for _, s := range d.outline {
		if heading := plainHeading(s); strings.Contains(heading, "alternative") || listsAllOptions().MatchString(heading) && heading != "options" {
			return true
		}
	}
	return false
}
