package source

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/lists"
)

// ErrNoPage is a name that means nothing.
var ErrNoPage = errors.New("no page")

// HasFile reports whether a page has a file, readable or not.
func (p *Source) HasFile(ref page.Ref) bool { return files.Exists(p.Files.Path(ref)) }

// NewRef names a page that is to be written. "notes.md" means "notes", unless a page has that very slug.
func (p *Source) NewRef(typeName, slug string) (page.Ref, error) {
	ref, err := page.NewRef(typeName, slug)
	if stem, ok := ref.Slug.WithoutExtension(); ok && err == nil && !p.HasFile(ref) {
		return page.NewRef(typeName, string(stem))
	}
	return ref, err
}

// Find gives the page file that a name and an optional type mean.
func (p *Source) Find(name string, kind page.Type) (page.Ref, error) {
	return p.FindAmong(name, kind, p.HasFile)
}

// FindKnown also finds a page that the server has, but is missing, removed or withheld here.
func (p *Source) FindKnown(name string, kind page.Type) (page.Ref, error) {
	view, err := p.Store.View()
	if err != nil {
		return page.Ref{}, err
	}
	defer view.Close()
	return p.FindAmong(name, kind, func(ref page.Ref) bool {
		entry, _ := view.Entry(ref)
		return p.HasFile(ref) || !entry.Base.IsZero() || entry.Withheld != ""
	})
}

// ErrAmbiguous is a slug that several types have.
var ErrAmbiguous = errors.New("exists as")

// FindAmong is [Source.Find] among the pages for which exists is true.
func (p *Source) FindAmong(text string, kind page.Type, exists func(page.Ref) bool) (page.Ref, error) {
	name, err := page.ParseName(text, kind)
	if err != nil {
		return page.Ref{}, fault.New(fault.Usage, "see the pages with `git ctx ls`", "%w", err)
	}
	// Most names are typed as they are spelt, which needs no look at all the others.
	var found []page.Ref
	for _, kind := range page.Types {
		if ref := (page.Ref{Type: kind, Slug: name.Slug}); name.Matches(ref) && exists(ref) {
			found = append(found, ref)
		}
	}
	if len(found) == 0 {
		view, err := p.Store.View()
		if err != nil {
			return page.Ref{}, err
		}
		defer view.Close()
		spellings, err := p.Spellings(view, page.Ref(name))
		if err != nil {
			return page.Ref{}, err
		}
		found = slices.DeleteFunc(spellings.of(name), func(ref page.Ref) bool { return !exists(ref) })
	}
	switch len(found) {
	case 0:
		if stem, ok := name.Slug.WithoutExtension(); ok {
			return p.FindAmong(string(stem), name.Type, exists)
		}
		return page.Ref{}, fault.New(fault.Failed, fmt.Sprintf("look for it with `git ctx search %s`, or run `git ctx pull`", name.Slug),
			"%w %s", ErrNoPage, strings.TrimSuffix(fmt.Sprintf("%q of type %s", name.Slug, name.Type), " of type "))
	case 1:
		return found[0], nil
	}
	kinds := strings.Join(lists.Map(found, func(ref page.Ref) string { return string(ref.Type) }), " and as ")
	return page.Ref{}, fault.New(fault.Usage, "say which with --type (`type` over MCP)", "%q %w %s", name.Slug, ErrAmbiguous, kinds)
}

// Spellings is the names of pages, by the key of their slug.
type Spellings map[string][]page.Ref

// Spellings has the pages on disk and on the server. Given a few pages, it has
// only those that could be spelt like them, which is much cheaper.
func (p *Source) Spellings(view *store.View, like ...page.Ref) (Spellings, error) {
	snapshot, err := p.Files.Scan()
	if err != nil {
		return nil, err
	}
	onServer, err := view.HeadPages().All()
	names := Spellings{}
	add := func(ref page.Ref) {
		if len(like) == 0 || len(like) > 20 || slices.ContainsFunc(like, func(other page.Ref) bool { return page.Name(other).Matches(ref) }) {
			names.Add(ref)
		}
	}
	for _, file := range snapshot.Files {
		add(file.Ref)
	}
	for _, version := range onServer {
		add(version.Ref)
	}
	return names, err
}

// Add records that a page exists.
func (s Spellings) Add(ref page.Ref) {
	key := page.Name(ref).SlugKey()
	s[key] = lists.AppendNew(s[key], ref)
}

func (s Spellings) of(name page.Name) []page.Ref {
	return slices.DeleteFunc(slices.Clone(s[name.SlugKey()]), func(ref page.Ref) bool { return !name.Matches(ref) })
}

// Check refuses a name that would be one file with another on macOS and Windows.
func (s Spellings) Check(ref page.Ref) error {
	for _, other := range s.of(page.Name(ref)) {
		if other != ref {
			return fault.New(fault.Usage, "use that page's slug, or another name",
				"page: invalid slug %q: it differs from %q only by case", ref.Slug, other.Slug)
		}
	}
	return nil
}
