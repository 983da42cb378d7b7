package teamsync

import (
	"cmp"
	"context"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/git"
)

// leaveHistory prepares for a tip that does not descend from our head. Either
// someone rewrote the history on purpose, and we follow, removals included; or
// the tip merely lacks some of our past, and what it lacks becomes unpushed.
func leaveHistory(ctx context.Context, p *source.Source, tx *store.Tx, tip plumbing.Hash, otherServer bool) (rewritten bool, err error) {
	ours, oursErr := firstMessage(tx.View, tx.Head())
	theirs, err := firstMessage(tx.View, tip)
	if err = cmp.Or(err, oursErr); err != nil {
		return false, err
	}
	// A rewrite keeps the first commit's trailer, or drops that commit. A new
	// trailer is a push that found the ref gone.
	start := trailer(theirs, startsTrailer)
	restarted := start != "" && start != trailer(ours, startsTrailer)
	if !restarted && !otherServer {
		return true, tx.LeaveHistory(tx.Head())
	}
	origin := tip
	if recreated := trailer(theirs, recreatesTrailer); restarted && recreated != "" {
		if origin = plumbing.NewHash(recreated); !tx.Has(origin) {
			// Whoever recreated the ref was ahead of us, so our bases hold.
			return false, tx.LeaveHistory(tx.Head())
		}
	}
	common, err := p.StoreGit().Line(ctx, "merge-base", tx.Head().String(), origin.String())
	if err != nil && git.ExitCode(err) != 1 {
		return false, err
	}
	return false, tx.LeaveHistory(plumbing.NewHash(common))
}

func firstMessage(view *store.View, tip plumbing.Hash) (message string, err error) {
	err = view.Walk(tip, plumbing.ZeroHash, func(c *object.Commit) bool {
		message = c.Message
		return len(c.ParentHashes) > 0
	})
	return message, err
}

func trailer(message, key string) (value string) {
	for line := range strings.Lines(message) {
		if rest, found := strings.CutPrefix(line, key); found {
			value = strings.TrimSpace(rest)
		}
	}
	return value
}
