package page

import (
	"fmt"
	"slices"
	"strings"
)

// MaxSize is the largest page, in bytes, that is written, pushed or pulled.
const MaxSize = 1 << 20

// Type is the kind of a page. It decides the page's folder.
type Type string

// The four kinds of page.
const (
	Concept  Type = "concept"
	Entity   Type = "entity"
	Analysis Type = "analysis"
	Source   Type = "source"
)

// Types lists every kind, in the order that listings use.
var Types = []Type{Concept, Entity, Analysis, Source}

// TypesByFolder lists every kind in the order of [Ref.Compare].
var TypesByFolder = []Type{Source, Analysis, Concept, Entity}

// ParseType checks a type that came from outside.
func ParseType(name string) (Type, error) {
	if Type(name).Dir() == "" {
		return "", fmt.Errorf("page: invalid type %q: use concept, entity, analysis or source", name)
	}
	return Type(name), nil
}

// Dir is the folder of this type's pages, with forward slashes.
func (t Type) Dir() string {
	switch t {
	case Concept:
		return "wiki/concepts"
	case Entity:
		return "wiki/entities"
	case Analysis:
		return "wiki/analyses"
	case Source:
		return "raw/sessions"
	}
	return ""
}

// Heading names the pages of one type in a listing.
func (t Type) Heading() string {
	switch t {
	case Concept:
		return "Concepts"
	case Entity:
		return "Entities"
	case Analysis:
		return "Analyses"
	default:
		return "Sources"
	}
}

// Ref identifies a page: one slug may exist under several types.
type Ref struct {
	Type Type `json:"type"`
	Slug Slug `json:"slug"`
}

// NewRef checks a type and a slug that came from outside.
func NewRef(typeName, slug string) (Ref, error) {
	s, err := ParseSlug(slug)
	if err != nil {
		return Ref{}, err
	}
	t, err := ParseType(typeName)
	return Ref{Type: t, Slug: s}, err
}

// Path is the page's file, relative to the store, with forward slashes.
func (r Ref) Path() string { return r.Type.Dir() + "/" + string(r.Slug) + ".md" }

// Compare orders pages by folder, then by slug.
func (r Ref) Compare(other Ref) int {
	if r.Type != other.Type {
		return strings.Compare(r.Type.Dir(), other.Type.Dir())
	}
	return strings.Compare(string(r.Slug), string(other.Slug))
}

// Union gives the pages of all the lists, each once, in the order of [Ref.Compare].
func Union(lists ...[]Ref) []Ref {
	return slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(lists...)), Ref.Compare))
}

// ParsePath is the reverse of [Ref.Path].
func ParsePath(path string) (Ref, error) {
	for _, t := range Types {
		if rest, ok := strings.CutPrefix(path, t.Dir()); ok && strings.HasPrefix(rest, "/") {
			return ParseFileName(t, rest[1:])
		}
	}
	return Ref{}, fmt.Errorf("page: %q is outside the page folders", path)
}

// ParseFileName gives the page that a file in the folder of type t holds.
func ParseFileName(t Type, name string) (Ref, error) {
	stem, ok := strings.CutSuffix(name, ".md")
	if !ok {
		return Ref{}, fmt.Errorf("page: %q does not end in .md", name)
	}
	slug, err := ParseSlug(stem)
	return Ref{Type: t, Slug: slug}, err
}
