package library

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gitctx/plumbing/host/anchor"
)

// CodeMap is what is known about one folder or file of the code.
type CodeMap struct {
	// Parts are what the folder holds, those with knowledge first, then folders first.
	Parts []Part
	// Pages have an anchor at or under the place, and only such anchors. The stale ones come first.
	Pages []Page
}

// Part is a file or a folder, with the number of pages that are anchored to or in it.
type Part struct {
	Name         string
	Path         string
	Folder       bool
	Fresh, Stale int
}

// Pages counts both the fresh and the stale ones.
func (p Part) Pages() int { return p.Fresh + p.Stale }

// MapCode surveys a place, given as a path from the top of the repository; ""
// is the top. Superseded pages are expected to be out of date, and do not count.
func (l *Library) MapCode(ctx context.Context, place string) (CodeMap, error) {
	entries, err := l.anchored(ctx, anyAnchor)
	if err != nil {
		return CodeMap{}, err
	}
	judged, err := l.Judge(ctx, entries)
	if err != nil {
		return CodeMap{}, err
	}
	tracked, err := l.Host.Git.List(ctx, "ls-files", "-z")
	if err != nil {
		return CodeMap{}, fmt.Errorf("list the files of the code: %w", err)
	}

	parts := partsOf{place: place, byName: map[string]*Part{}}
	for _, file := range tracked {
		parts.holding(file, false)
	}
	var m CodeMap
	for _, p := range judged {
		p.Anchors = slices.DeleteFunc(p.Anchors, func(v anchor.Verdict) bool {
			return v.Path == "" || place != "" && !anchor.Within(v.Path, place)
		})
		if len(p.Anchors) > 0 {
			p.Marks = anchor.MarksOf(p.Anchors)
			m.Pages = append(m.Pages, p)
			parts.count(p.Anchors)
		}
	}
	slices.SortStableFunc(m.Pages, func(a, b Page) int { return trueFirst(a.Stale, b.Stale) })
	for _, part := range parts.byName {
		m.Parts = append(m.Parts, *part)
	}
	slices.SortFunc(m.Parts, func(a, b Part) int {
		return cmp.Or(trueFirst(a.Pages() > 0, b.Pages() > 0), trueFirst(a.Folder, b.Folder), cmp.Compare(a.Name, b.Name))
	})
	return m, nil
}

type partsOf struct {
	place  string
	byName map[string]*Part
}

// holding gives the part of the place that is or holds path, or nil.
func (p partsOf) holding(path string, folder bool) *Part {
	prefix := p.place
	if prefix != "" {
		prefix += "/"
	}
	rest, inside := strings.CutPrefix(path, prefix)
	if !inside || rest == "" || rest == "." {
		return nil
	}
	name, _, deeper := strings.Cut(rest, "/")
	if p.byName[name] == nil {
		p.byName[name] = &Part{Name: name, Path: prefix + name, Folder: folder || deeper}
	}
	return p.byName[name]
}

// count adds one page to each part that its anchors are in.
func (p partsOf) count(anchors []anchor.Verdict) {
	stale := map[*Part]bool{}
	for _, v := range anchors {
		target, _ := v.Target()
		if part := p.holding(v.Path, target.Kind == anchor.Folder); part != nil {
			stale[part] = stale[part] || v.State.Stale()
		}
	}
	for part, isStale := range stale {
		if isStale {
			part.Stale++
		} else {
			part.Fresh++
		}
	}
}
