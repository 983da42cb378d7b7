package teamsync

import (
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/lists"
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

// withChanges asks a question of the changes as they are now. With noBases, every file counts as new.
func withChanges(p *source.Source, noBases bool, ask func(*store.View, *localChanges) []page.Ref) ([]page.Ref, error) {
	view, err := p.Store.View()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	c, err := findLocalChanges(p, view, view.Stranded() || noBases)
	if err != nil {
		return nil, err
	}
	return ask(view, c), nil
}

// Unpushed lists the pages that wait for a push. It works offline.
func Unpushed(p *source.Source) ([]page.Ref, error) {
	return withChanges(p, false, func(view *store.View, c *localChanges) []page.Ref {
		c.dropProposed(view)
		c.takeLocal(p, view)
		return c.refs()
	})
}

func (c *localChanges) refs() []page.Ref {
	return refsOf(slices.Concat(c.created, c.edited, c.removed))
}

func (c *localChanges) drop(unwanted func(store.Change) bool) {
	c.created, c.edited, c.removed = slices.DeleteFunc(c.created, unwanted), slices.DeleteFunc(c.edited, unwanted), slices.DeleteFunc(c.removed, unwanted)
}

func refsOf(changes []store.Change) []page.Ref {
	return lists.Map(changes, func(c store.Change) page.Ref { return c.Ref })
}

// LocalPage is a page marked private or draft, which no push sends.
type LocalPage struct {
	page.Ref
	// Shared means that the server has an earlier version, and keeps it.
	Shared bool `json:"shared"`
}

// isLocal is false for a file that cannot be read, which is reported as that.
func isLocal(p *source.Source, ref page.Ref) bool {
	parsed, _ := p.Files.Page(ref)
	return parsed.IsLocal()
}

// takeLocal takes the marked pages out of the changes, with their names before a rename.
func (c *localChanges) takeLocal(p *source.Source, view *store.View) []LocalPage {
	local := []LocalPage{}
	for _, list := range []*[]store.Change{&c.created, &c.edited} {
		*list = slices.DeleteFunc(*list, func(change store.Change) bool {
			marked := isLocal(p, change.Ref)
			if marked {
				local = append(local, LocalPage{change.Ref, view.IsShared(change.Ref)})
			}
			return marked
		})
	}
	renames := view.Renames()
	c.removed = slices.DeleteFunc(c.removed, func(change store.Change) bool {
		to, renamed := renames[change.Ref]
		return renamed && isLocal(p, to)
	})
	return local
}

// leaveOutMarked drops the items that were marked after the batch was frozen.
func (b *Batch) leaveOutMarked(marked func(*Item) bool) {
	for _, item := range slices.Clone(b.Items) {
		if item.Action != Delete && marked(&item) {
			b.Local = append(b.Local, LocalPage{item.Ref, item.Action == Edit || item.Renamed != page.Ref{}})
			b.LeaveOut(item.Ref)
		}
	}
}
