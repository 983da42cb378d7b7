package teamsync

import (
	"slices"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
)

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
