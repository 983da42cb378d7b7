package page

import (
	"path"
	"strings"

	"gitctx/plumbing/text/markdown"
)

// LinkedSlug is the slug, of any type and in any case, that a [[wiki link]]
// names. Editors such as Obsidian may write it with folders and an extension.
func LinkedSlug(link markdown.Link) string {
	return strings.TrimSuffix(path.Base(link.Target), ".md")
}

// Follow gives the page that a relative link in r leads to. It need not exist.
func (r Ref) Follow(link markdown.Link) (Ref, bool) {
	to, err := ParsePath(path.Join(r.Type.Dir(), link.Path()))
	return to, err == nil
}

// LinkTo is the target of a relative link from r to another page.
func (r Ref) LinkTo(to Ref) string {
	switch parent := path.Dir(to.Type.Dir()); {
	case r.Type == to.Type:
		return path.Base(to.Path())
	case path.Dir(r.Type.Dir()) == parent:
		return ".." + strings.TrimPrefix(to.Path(), parent)
	}
	return "../../" + to.Path()
}
