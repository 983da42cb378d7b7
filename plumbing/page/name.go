package page

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gitctx/plumbing/text/markdown"
)

// Name is a page as an argument, a link or a key of another page names it: by its
// path, or by its slug alone, which leaves Type empty. Case never matters, nor how
// accents are encoded.
type Name Ref

// NameOf takes any text. One that is no slug or path matches no page.
func NameOf(text string) Name {
	if text = norm.NFC.String(text); strings.Contains(text, "/") {
		if ref, err := ParsePath(strings.TrimPrefix(text, ".contexo/")); err == nil {
			return Name(ref)
		}
	}
	return Name{Slug: Slug(text)}
}

// ParseName checks a name that came from outside, with the type that came with it, if any.
func ParseName(text string, kind Type) (Name, error) {
	name := NameOf(text)
	if kind != "" && name.Type != "" && kind != name.Type {
		name.Slug = Slug(text)
	}
	_, err := ParseSlug(string(name.Slug))
	if err == nil && kind != "" {
		name.Type, err = ParseType(string(kind))
	}
	return name, err
}

// Matches reports whether the name can mean that page.
func (n Name) Matches(ref Ref) bool {
	return (n.Type == "" || n.Type == ref.Type) && n.Slug.equalFold(ref.Slug)
}

// Key is equal for names that mean the same, and is one of the [Ref.Keys] of what it matches.
func (n Name) Key() string {
	if n.Type == "" {
		return n.SlugKey()
	}
	return Ref{n.Type, Slug(n.SlugKey())}.Path()
}

// SlugKey is the same for every name that has this slug.
func (n Name) SlugKey() string { return n.Slug.folded() }

// Keys are the keys of the page's two names.
func (r Ref) Keys() (slug, path string) { return Name(r).SlugKey(), Name(r).Key() }

// In reports whether one of names can mean the page.
func (r Ref) In(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return NameOf(name).Matches(r) })
}

// Pick gives the one of refs that the name means when the page from says it: never
// from itself, and one of the preferred type before any other.
func (n Name) Pick(refs []Ref, from Ref, preferred Type) (Ref, bool) {
	for _, kind := range append([]Type{preferred}, Types...) {
		if i := slices.IndexFunc(refs, func(r Ref) bool { return r != from && r.Type == kind && n.Matches(r) }); i >= 0 {
			return refs[i], true
		}
	}
	return Ref{}, false
}

// LinkedSlug is the slug, of any type and in any case, that a [[wiki link]]
// names. Editors such as Obsidian may write it with folders and an extension.
func LinkedSlug(link markdown.Link) string {
	return strings.TrimSuffix(path.Base(link.Target), ".md")
}

// Follow gives the page that a relative link in r leads to. It need not exist.
func (r Ref) Follow(link markdown.Link) (Ref, bool) {
	to, err := ParsePath(path.Join(r.Type.Dir(), norm.NFC.String(link.Path())))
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
