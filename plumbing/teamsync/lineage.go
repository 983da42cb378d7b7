package teamsync

import (
	"context"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"gitctx/plumbing/gitcmd"
	"gitctx/plumbing/project"
	"gitctx/plumbing/store"
)

// leaveHistory prepares for a tip that does not descend from our head. Either
// someone rewrote the history on purpose, and we follow, removals included; or
// the tip merely lacks some of our past, and what it lacks becomes unpushed.
func leaveHistory(ctx context.Context, p *project.Project, tx *store.Tx, tip plumbing.Hash, otherServer bool) (rewritten bool, err error) {
	tx.Epoch++
	origin, err := recreatedFrom(tx.View, tip)
	if err != nil {
		return false, err
	}
	if origin.IsZero() && !otherServer {
		return true, nil
	}
	if origin.IsZero() {
		origin = tip
	} else if !tx.Has(origin) {
		// Whoever recreated the ref was ahead of us, so our bases hold.
		return false, nil
	}
	common, err := p.StoreGit().Line(ctx, "merge-base", tx.Head.String(), origin.String())
	if err != nil && gitcmd.ExitCode(err) != 1 {
		return false, err
	}
	return false, rebase(tx, plumbing.NewHash(common))
}

// recreatedFrom gives the head that `push --recreate` started tip's history
// from, if it did and that is news to us.
func recreatedFrom(view *store.View, tip plumbing.Hash) (plumbing.Hash, error) {
	var root *object.Commit
	err := view.Walk(tip, plumbing.ZeroHash, func(c *object.Commit) bool {
		root = c
		return len(c.ParentHashes) > 0
	})
	if err != nil {
		return plumbing.ZeroHash, err
	}
	_, origin, found := strings.Cut(root.Message, "\n"+recreatesTrailer)
	if !found {
		return plumbing.ZeroHash, nil
	}
	if known, err := view.Contains(view.Head, root.Hash); known || err != nil {
		return plumbing.ZeroHash, err
	}
	origin, _, _ = strings.Cut(origin, "\n")
	return plumbing.NewHash(origin), nil
}

// rebase takes the bases from an earlier commit, or drops them all for the zero
// hash. What the files gained since then counts as local work.
func rebase(tx *store.Tx, commit plumbing.Hash) error {
	pages, err := tx.Pages(commit)
	if err != nil {
		return err
	}
	if commit.IsZero() {
		clear(tx.Entries)
	}
	tx.Head, tx.HeadPages = commit, pages
	return nil
}
