package importer

import (
	"path"
	"slices"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/document"
	"gitctx/plumbing/sys/lists"
)

// linkSuccessors records each "supersedes" and "superseded by" on the successor.
// So the page of an unchanged file becomes due when another file names it as that.
func linkSuccessors(documents []*incoming, links *linker, due []*incoming, left []File) ([]*incoming, []File) {
	byRef := lists.ByKey(documents, func(d *incoming) page.Ref { return d.Page.Ref })
	series := seriesOf(documents)
	find := func(d *incoming, r document.Reference) (page.Ref, bool) {
		if r.Target != "" {
			if ref, ok := links.resolve(d, r.Target, r.Wiki); ok {
				return ref, ref != d.Page.Ref
			}
		}
		if same := series[numbered{path.Dir(d.file), r.Number}]; len(same) == 1 {
			return same[0], same[0] != d.Page.Ref
		}
		return page.Ref{}, false
	}
	isDue := lists.Set(due)
	for _, d := range documents {
		supersedes, supersededBy := d.Succession()
		for _, r := range supersedes {
			if ref, ok := find(d, r); ok {
				// The key's own spelling, such as "ADR-3", gives way to the slug.
				d.Page.Supersedes = append(slices.DeleteFunc(d.Page.Supersedes, func(name string) bool {
					return slices.Contains(document.ReferencesIn(name), r)
				}), string(ref.Slug))
			}
		}
		for _, r := range supersededBy {
			ref, ok := find(d, r)
			successor := byRef[ref]
			if !ok || successor == nil {
				continue
			}
			successor.Page.Supersedes = lists.AppendNew(successor.Page.Supersedes, string(d.Page.Slug))
			if e := successor.earlier; isDue[d] && !isDue[successor] && e.fileDigest == successor.Digest && !e.edited && !d.Page.In(e.page.Supersedes) {
				isDue[successor], due = true, append(due, successor)
				left = slices.DeleteFunc(left, func(f File) bool { return f.File == successor.file })
			}
		}
	}
	return due, left
}

// numbered is a place in a series of documents, such as the ADRs of one folder.
type numbered struct {
	folder string
	number int
}

func seriesOf(documents []*incoming) map[numbered][]page.Ref {
	series := map[numbered][]page.Ref{}
	for _, d := range documents {
		if at := (numbered{path.Dir(d.file), document.NumberOf(path.Base(d.file))}); at.number > 0 {
			series[at] = append(series[at], d.Page.Ref)
		}
	}
	return series
}
