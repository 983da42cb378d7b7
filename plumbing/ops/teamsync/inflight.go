package teamsync

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
)

// A push leaves a marker, an empty file named HEAD-COMMIT, before it calls the
// server. Whichever process next sees that commit on the server knows that it is
// ours, so a push that was killed never conflicts with its own work.

func markerDir(p *source.Source) string { return p.LocalPath("pushing") }

func markPush(p *source.Source, head, commit plumbing.Hash) error {
	if err := os.MkdirAll(markerDir(p), 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(markerDir(p), head.String()+"-"+commit.String()), nil, 0o644)
}

// creditOwnPushes makes what we sent the base of each page, if tip includes it.
func creditOwnPushes(p *source.Source, tx *store.Tx, tip plumbing.Hash) error {
	if tip == tx.Head() {
		return nil
	}
	markers, _ := os.ReadDir(markerDir(p))
	for _, marker := range markers {
		name, fromHead := strings.CutPrefix(marker.Name(), tx.Head().String()+"-")
		if !fromHead {
			continue
		}
		commit := plumbing.NewHash(name)
		landed, err := tx.ContainsSince(tip, commit, tx.Head())
		if err != nil {
			return err
		}
		if landed {
			return credit(tx, commit)
		}
	}
	return nil
}

func credit(tx *store.Tx, commit plumbing.Hash) error {
	sent, err := tx.Pages(commit)
	if err != nil {
		return err
	}
	changes, _, err := sent.Since(tx.HeadPages())
	for _, change := range changes {
		// An rm or mv made while the page was on its way is still to be sent.
		tx.AdvanceBase(change.Ref, change.New)
	}
	return err
}

// forgetSettledPushes drops the markers that start from an earlier head: each
// has been credited, or can no longer land. The caller holds the lock.
func forgetSettledPushes(p *source.Source, head plumbing.Hash) {
	markers, _ := os.ReadDir(markerDir(p))
	for _, marker := range markers {
		if !strings.HasPrefix(marker.Name(), head.String()) {
			_ = os.Remove(filepath.Join(markerDir(p), marker.Name()))
		}
	}
}
