package importer

import (
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"golang.org/x/text/unicode/norm"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/document"
	"gitctx/plumbing/source/pagefiles"
)

// A page says where it came from in its own frontmatter, so the record reaches
// every clone and follows a rename.
const (
	originKey = "imported_from"
	digestKey = "import_digest" // of the file, "-", of the page as imported
)

// imported is a page that an earlier import wrote.
type imported struct {
	page       *page.Page
	blob       plumbing.Hash
	origin     string
	fileDigest string
	edited     bool
}

// findImported reads the provenance of the pages that have one.
func findImported(files *pagefiles.Tree, snapshot *pagefiles.Snapshot) ([]*imported, error) {
	var found []*imported
	for _, file := range snapshot.Files {
		data, err := files.Read(file.Ref)
		if err != nil {
			return nil, err
		}
		// An unreadable page keeps its slug taken, so it is never overwritten.
		if e := provenanceOf(file.Ref, data); e != nil {
			found = append(found, e)
		}
	}
	return found, nil
}

// provenanceOf is nil for a page that no import wrote.
func provenanceOf(ref page.Ref, data []byte) *imported {
	p, err := page.Parse(ref, data)
	if err != nil || p.Text(originKey) == "" {
		return nil
	}
	fileDigest, pageDigest, _ := strings.Cut(p.Text(digestKey), "-")
	// A released version counted the anchors too.
	edited := pageDigest != contentDigest(p, nil) && pageDigest != contentDigest(p, p.Code)
	return &imported{p, pagefiles.BlobHash(data), norm.NFC.String(p.Text(originKey)), fileDigest, edited}
}

// recognize pairs documents with their earlier pages: by path, else, for a
// file or a folder that has moved, by content.
func recognize(documents []*incoming, earlier []*imported, from place) {
	taken := map[*imported]bool{}
	pair := func(ofPage func(*imported) string, ofDocument func(*incoming) string) {
		waiting := map[string][]*imported{}
		for _, e := range earlier {
			if !taken[e] {
				waiting[ofPage(e)] = append(waiting[ofPage(e)], e)
			}
		}
		for _, d := range documents {
			if queue := waiting[ofDocument(d)]; d.earlier == nil && len(queue) > 0 {
				d.earlier, waiting[ofDocument(d)] = queue[0], queue[1:]
				taken[d.earlier] = true
			}
		}
	}
	pair(func(e *imported) string { return e.origin }, func(d *incoming) string { return from.origin(d.file) })
	pair(func(e *imported) string { return e.fileDigest }, func(d *incoming) string { return d.Digest })
}

// keepAnchors carries the earlier page's anchors over, with their pins, beside any new ones of the file.
func (d *incoming) keepAnchors() {
	kept := d.earlier.page.Code
	d.Page.Code = slices.Concat(kept, slices.DeleteFunc(d.Page.Code, func(a page.Anchor) bool {
		return slices.ContainsFunc(kept, func(k page.Anchor) bool { return k.Ref == a.Ref })
	}))
}

// stamp records the provenance, once the page is otherwise final.
func (d *incoming) stamp(from place) {
	d.Page.Extra = append(withoutProvenance(d.Page.Extra),
		page.TextField(originKey, from.origin(d.file)), page.TextField(digestKey, d.Digest+"-"+contentDigest(d.Page, nil)))
}

// contentDigest leaves out what writing, pushing and renaming set.
func contentDigest(p *page.Page, code []page.Anchor) string {
	p = p.Clone()
	p.Code = code
	p.Ref, p.Author, p.Agent, p.Created, p.Updated = page.Ref{}, "", "", time.Time{}, time.Time{}
	p.Extra, p.Body = withoutProvenance(p.Extra), strings.TrimSpace(p.Body)
	return document.Digest(p)
}

func withoutProvenance(fields []page.Field) []page.Field {
	return slices.DeleteFunc(fields, func(f page.Field) bool { return f.Key == originKey || f.Key == digestKey })
}
