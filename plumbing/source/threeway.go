package source

import (
	"errors"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/source/store"
)

// threeWay is the parsed versions of a page. An absent one is nil.
type threeWay struct {
	base, mine, theirs *page.Page
	// unreadable is set when mine or theirs does not parse, so cannot be merged.
	unreadable *page.ParseError
}

func loadThreeWay(view *store.View, ref page.Ref, base plumbing.Hash, mine []byte, theirs plumbing.Hash) (threeWay, error) {
	var t threeWay
	// A base that cannot be read as a page is no base: the sides must then agree.
	baseData, err := Readable(view.Blob(base))
	if err != nil {
		return t, err
	}
	t.base = ParsedOrNil(ref, baseData)
	if t.theirs, err = view.Page(ref, theirs); err != nil && !errors.As(err, &t.unreadable) {
		return t, err
	}
	if mine != nil {
		if t.mine, err = page.Parse(ref, mine); err != nil && !errors.As(err, &t.unreadable) {
			return t, err
		}
	}
	return t, nil
}

// Readable takes an oversize version, which only plain git can push, for none.
func Readable(data []byte, err error) ([]byte, error) {
	if errors.Is(err, pagefiles.ErrTooLarge) {
		return nil, nil
	}
	return data, err
}

func (t threeWay) mergeable() bool { return t.mine != nil && t.theirs != nil }

// MergeCleanly gives the merged file, or nil for a conflict.
func MergeCleanly(view *store.View, ref page.Ref, base plumbing.Hash, mine []byte, theirs plumbing.Hash) ([]byte, error) {
	t, err := loadThreeWay(view, ref, base, mine, theirs)
	if err != nil || !t.mergeable() {
		return nil, err
	}
	result := merge.Pages(t.base, t.mine, t.theirs, merge.Mine)
	if len(result.Conflicts) > 0 {
		return nil, nil
	}
	// A teammate who publishes a shared draft does not publish our edits to it.
	result.Page.KeepMark(t.mine)
	return asFile(view, result.Page, theirs)
}

// asFile renders a merged page: as the server's own bytes when it says no more
// than they do, so that git sees no change either.
func asFile(view *store.View, merged *page.Page, theirs plumbing.Hash) ([]byte, error) {
	server, err := view.Blob(theirs)
	if data := merged.Bytes(); err != nil || server == nil || !page.Same(merged.Ref, data, server) {
		return data, err
	}
	return page.AsPulled(server), nil
}
