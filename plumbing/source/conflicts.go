package source

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/source/history"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/text/markdown"
)

// ConflictKind says how the two sides disagree, as a phrase for people.
type ConflictKind string

// The kinds of conflict.
const (
	BothEdited   ConflictKind = "changed on both sides"
	BothCreated  ConflictKind = "created on both sides"
	DeletedThere ConflictKind = "changed here, deleted or renamed on the server"
	RemovedHere  ConflictKind = "removed here, edited on the server"
	Unreadable   ConflictKind = "changed on both sides, and one side cannot be read as a page"
)

// Conflict is a page that cannot be pushed until it is resolved.
type Conflict struct {
	page.Ref
	// File is where our side is: the page's new name, while a rename waits to be pushed.
	File page.Ref
	Kind ConflictKind
	// By is the server commit that last changed the page.
	By history.Commit
	// Parts is what disagrees: the whole page, when the sides cannot be compared.
	Parts []merge.Conflict
	// Served is Parts for a model: without comments, and without a base
	// that may have been purged from the server.
	Served []merge.Conflict
	// Marked is the merged page with conflict markers, for an editor; nil when
	// the sides cannot be compared.
	Marked []byte

	sides showing
}

const wholePage = "whole page"

// Conflicts describes the open conflicts, or with names only those of these pages. It works offline.
func Conflicts(ctx context.Context, p *Source, only ...page.Ref) ([]Conflict, error) {
	view, err := p.Store.View()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	var conflicts []Conflict
	for _, ref := range view.InConflict() {
		if len(only) > 0 && !slices.Contains(only, ref) && !slices.Contains(only, view.Standing(ref).MovedTo) {
			continue
		}
		c, err := describe(view, ref)
		if err == nil {
			c.By, _, err = p.History.Last(ctx, view.Head(), ref)
		}
		if err != nil {
			return nil, err
		}
		conflicts = append(conflicts, c)
	}
	return conflicts, nil
}

func describe(view *store.View, ref page.Ref) (Conflict, error) {
	d, err := disputeOf(view, ref)
	c := Conflict{Ref: ref, File: d.file.Ref, Kind: Unreadable}
	if err != nil {
		// One file that cannot be opened must not hide the other conflicts.
		c.Parts = []merge.Conflict{{Where: wholePage, Mine: "(" + err.Error() + ")", Theirs: "(not compared)"}}
		c.Served = c.Parts
		return c, nil
	}
	theirs, err := view.HeadPages().Blob(ref)
	if err != nil {
		return c, err
	}
	c.sides = showing{base: d.entry.Base, mine: d.file, theirs: theirs, epoch: view.Epoch()}
	t, err := loadThreeWay(view, c.File, d.entry.Base, d.file.Data, theirs)
	if err != nil {
		return c, err
	}
	switch {
	case theirs.IsZero():
		c.Kind = DeletedThere
	case !d.file.Exists():
		c.Kind = RemovedHere
	case t.unreadable != nil:
	case d.entry.Base.IsZero():
		c.Kind = BothCreated
	default:
		c.Kind = BothEdited
	}
	if t.mergeable() {
		c.compareParts(t)
	} else {
		err = c.compareWhole(view, d, theirs)
	}
	if d.entry.Orphaned {
		for i := range c.Served {
			c.Served[i].Base = "(not shown: the server's history may no longer have it)"
		}
	}
	return c, err
}

func (c *Conflict) compareParts(t threeWay) {
	result := merge.Pages(t.base, t.mine, t.theirs, merge.Markers)
	c.Parts, c.Marked = result.Conflicts, result.Page.Bytes()
	// Cut from its page, a comment may no longer look like one. So they go first.
	c.Served = merge.Pages(WithoutComments(t.base), WithoutComments(t.mine), WithoutComments(t.theirs), merge.Mine).Conflicts
	if len(c.Served) < len(c.Parts) {
		const withheld = "(not shown)"
		c.Served = append(c.Served, merge.Conflict{Where: "a comment", Base: withheld, Mine: withheld, Theirs: withheld})
	}
}

func (c *Conflict) compareWhole(view *store.View, d dispute, theirs plumbing.Hash) error {
	base, baseErr := Readable(view.Blob(d.entry.Base))
	server, serverErr := view.Blob(theirs)
	whole := func(clean func(string) string) []merge.Conflict {
		return []merge.Conflict{{Where: wholePage, Base: clean(string(base)), Mine: clean(string(d.file.Data)), Theirs: clean(string(server))}}
	}
	c.Parts = whole(page.CleanText)
	c.Served = whole(func(text string) string { return markdown.StripComments(page.CleanText(text)) })
	return cmp.Or(baseErr, serverErr)
}

// WithoutComments copies a version for a model. It may be nil.
func WithoutComments(version *page.Page) *page.Page {
	if version != nil {
		version = version.Clone()
		version.StripComments()
	}
	return version
}

// dispute is our side of a conflict.
type dispute struct {
	ref   page.Ref
	entry store.Entry
	// file is under the page's new name, while a rename waits to be pushed.
	file store.Local
}

func disputeOf(view *store.View, ref page.Ref) (d dispute, err error) {
	d = dispute{ref: ref, entry: view.Standing(ref)}
	if moved, renamed := view.RenamedFile(ref); renamed {
		d.file = moved
	} else {
		d.file, err = view.Local(ref)
	}
	return d, err
}

// ParsedOrNil is nil for no data, and for data that is no page.
func ParsedOrNil(ref page.Ref, data []byte) *page.Page {
	if data == nil {
		return nil
	}
	parsed, _ := page.Parse(ref, data)
	return parsed
}
