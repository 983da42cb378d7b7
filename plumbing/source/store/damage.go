package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Verify reads every object that a ref leads to, and says what is damaged. It
// is no `git fsck`, which also objects to what others put on the server.
func (s *Store) Verify(ctx context.Context) error {
	if _, err := os.Stat(filepath.Join(s.at.GitDir, "HEAD")); err != nil {
		return fmt.Errorf("%s is missing, or is no repository", s.at.GitDir)
	}
	for _, args := range [][]string{{"rev-list", "--all", "--verify-objects", "--quiet"}, {"ls-files"}} {
		if err := s.at.StoreGit().Stream(ctx, func(io.Reader) error { return nil }, args...); err != nil {
			return err
		}
	}
	// The ledger is written first, so it is read last.
	objects := s.Objects()
	defer objects.Close()
	head, err := objects.Ref(headRef)
	if err != nil {
		return err
	}
	view, err := s.View()
	if err != nil {
		return err
	}
	defer view.Close()
	if view.ID.IsZero() && !head.IsZero() {
		return errors.New(LedgerRef + ", which holds each page's base, is missing")
	}
	return nil
}

// SalvageUndo copies the versions kept for undo from a damaged repository, if
// it can still give them.
func (s *Store) SalvageUndo(ctx context.Context, gitDir string) {
	git := s.at.StoreGit().WithEnv("GIT_REF_PARANOIA=0", "GIT_ALLOW_PROTOCOL=file")
	_, _ = git.Run(ctx, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", gitDir, undoRef+":"+undoRef)
}
