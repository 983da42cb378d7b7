package source

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/sys/fault"
)

// ErrNoPage is a slug that names nothing.
var ErrNoPage = errors.New("no page")

// Find names the page file that a slug and an optional type mean. The page's
// path does for both.
func (p *Project) Find(slug, typeName string) (page.Ref, error) {
	return Choose(slug, typeName, p.HasFile)
}

// HasFile reports whether a page has a file, readable or not.
func (p *Project) HasFile(ref page.Ref) bool {
	_, err := os.Lstat(p.Files.Path(ref))
	return err == nil
}

// Choose is [Project.Find] among the pages for which exists is true.
func Choose(slug, typeName string, exists func(page.Ref) bool) (page.Ref, error) {
	if ref, err := parseTypedPath(slug); err == nil && (typeName == "" || typeName == string(ref.Type)) {
		slug, typeName = string(ref.Slug), string(ref.Type)
	}
	name, err := page.ParseSlug(slug)
	kinds := page.Types
	if err == nil && typeName != "" {
		kinds = make([]page.Type, 1)
		kinds[0], err = page.ParseType(typeName)
	}
	if err != nil {
		return page.Ref{}, fault.New(fault.Usage, "see the pages with `git ctx ls`", "%w", err)
	}
	var found []string
	for _, kind := range kinds {
		if exists(page.Ref{Type: kind, Slug: name}) {
			found = append(found, string(kind))
		}
	}
	switch len(found) {
	case 0:
		return page.Ref{}, fault.New(fault.Failed, fmt.Sprintf("look for it with `git ctx search %s`, or run `git ctx pull`", name),
			"%w %s", ErrNoPage, strings.TrimSuffix(fmt.Sprintf("%q of type %s", name, typeName), " of type "))
	case 1:
		return page.Ref{Type: page.Type(found[0]), Slug: name}, nil
	}
	return page.Ref{}, fault.New(fault.Usage, "say which with --type (`type` over MCP)", "%q exists as %s", name, strings.Join(found, " and as "))
}

// Names reports whether one of names is the slug of ref, or its path.
func Names(names []string, ref page.Ref) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		if !strings.Contains(name, "/") {
			return name == string(ref.Slug)
		}
		named, err := parseTypedPath(name)
		return err == nil && named == ref
	})
}

// parseTypedPath takes a page's path as we print it, or as it is from the top of the repository.
func parseTypedPath(path string) (page.Ref, error) {
	return page.ParsePath(strings.TrimPrefix(path, layout.DirName+"/"))
}
