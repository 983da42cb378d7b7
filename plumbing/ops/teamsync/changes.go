package teamsync

import (
	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
)

// localChanges is how the files differ from their bases, as Old and New blobs.
type localChanges struct {
	created, edited, removed []store.Change
	// missing files were not removed with rm, and are never pushed.
	missing []page.Ref
}

// findLocalChanges reads only the files whose bytes differ from their base.
// With noBases, every file counts as new.
func findLocalChanges(p *source.Source, view *store.View, noBases bool) (*localChanges, error) {
	var bases []store.Version
	var err error
	if !noBases {
		if bases, err = view.Bases(); err != nil {
			return nil, err
		}
	}
	files, err := p.Files.Scan()
	if err != nil {
		return nil, err
	}
	c := &localChanges{}
	for _, change := range store.Compare(bases, store.VersionsOf(files)) {
		switch {
		case change.Old.IsZero():
			c.created = append(c.created, change)
		case !change.New.IsZero():
			if edited, err := isEdited(view, change.Ref, change.Old); err != nil {
				return nil, err
			} else if edited {
				c.edited = append(c.edited, change)
			}
		case p.HasFile(change.Ref):
			// There, but unreadable: it is among the strays.
		case view.Standing(change.Ref).Removed:
			c.removed = append(c.removed, change)
		default:
			c.missing = append(c.missing, change.Ref)
		}
	}
	return c, nil
}

func isEdited(view *store.View, ref page.Ref, base plumbing.Hash) (bool, error) {
	local, err := view.Local(ref)
	if err != nil {
		return false, err
	}
	same, err := view.Matches(local, base)
	return !same && local.Exists(), err
}

// Unpushed lists the pages that wait for a push. It works offline.
func Unpushed(p *source.Source) ([]page.Ref, error) {
	view, err := p.Store.View()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	c, err := findLocalChanges(p, view, view.Stranded())
	if err != nil {
		return nil, err
	}
	c.dropProposed(view)
	c.takeLocal(p, view)
	return refsOf(c.created, c.edited, c.removed), nil
}

func refsOf(lists ...[]store.Change) []page.Ref {
	refs := []page.Ref{}
	for _, list := range lists {
		for _, change := range list {
			refs = append(refs, change.Ref)
		}
	}
	return refs
}
