package history

import (
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
)

// takeAncestry removes c and its ancestors from commits, and gives them with
// parents before children.
func takeAncestry(commits map[plumbing.Hash]*logged, c *logged) []*logged {
	var ordered []*logged
	delete(commits, c.Hash)
	for stack := []*logged{c}; len(stack) > 0; {
		last := stack[len(stack)-1]
		i := slices.IndexFunc(last.parents, func(parent plumbing.Hash) bool { return commits[parent] != nil })
		if i < 0 {
			ordered, stack = append(ordered, last), stack[:len(stack)-1]
			continue
		}
		stack = append(stack, commits[last.parents[i]])
		delete(commits, last.parents[i])
	}
	return ordered
}

// creditAuthors leaves each page that a merge changed with the commit of the
// branch that wrote that version, and with the merge only if none did. Changes
// that the merge discarded go, so a page's newest change is always its content.
func creditAuthors(branch []*logged, merge *logged) {
	outcome := make(map[page.Ref]plumbing.Hash, len(merge.Changes))
	for _, change := range merge.Changes {
		outcome[change.Ref] = change.Blob
	}
	// A name that the branch made and gave up again is in no outcome, yet its
	// versions can be the past of a page that is.
	writer, made, passing := map[page.Ref]int{}, map[page.Ref]bool{}, map[page.Ref]bool{}
	for i, c := range branch {
		for _, change := range c.Changes {
			_, written := writer[change.Ref]
			if blob, ok := outcome[change.Ref]; ok && blob == change.Blob && (!c.Merge || !written) {
				writer[change.Ref] = i
			}
			if c.Merge {
				continue
			}
			if _, seen := made[change.Ref]; !seen {
				made[change.Ref] = change.OldBlob.IsZero() || change.RenamedFrom.Slug != ""
			}
			passing[change.Ref] = made[change.Ref] && change.RenamedTo.Slug != ""
		}
	}
	for i, c := range branch {
		c.Changes = slices.DeleteFunc(c.Changes, func(change Change) bool {
			if last, ok := writer[change.Ref]; ok {
				return i > last || i < last && c.Merge
			}
			_, merged := outcome[change.Ref]
			return c.Merge || !merged && !passing[change.Ref]
		})
	}
	merge.Changes = slices.DeleteFunc(merge.Changes, func(change Change) bool {
		_, written := writer[change.Ref]
		return written
	})
	// A rename that the branch already records must not hide its commits.
	for i, change := range merge.Changes {
		if made[change.Ref] {
			merge.Changes[i].RenamedFrom = page.Ref{}
		}
	}
}
