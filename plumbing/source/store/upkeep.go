package store

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
)

// Loose objects spread evenly over 256 folders, so two of them tell the total.
// Each push leaves a whole page folder's tree, so pack sooner than git would.
const (
	mostSampledObjects = 12
	mostPackFiles      = 100
)

// NeedsPacking is cheap enough to ask after every sync.
func (s *Store) NeedsPacking() bool {
	count := func(dir string) int {
		names, _ := os.ReadDir(filepath.Join(s.at.GitDir, "objects", dir))
		return len(names)
	}
	return count("17")+count("71") > mostSampledObjects || count("pack") > mostPackFiles
}

// Pack expires old undo versions and packs the objects.
func (s *Store) Pack(ctx context.Context) error {
	unlock, err := s.Lock(ctx)
	if err != nil {
		return err
	}
	o := s.Objects()
	err = o.editUndo(ctx, nil)
	o.Close()
	unlock()
	if err != nil {
		return err
	}
	// go-git resolves long delta chains slowly, and one core is enough to borrow.
	_, err = s.at.StoreGit().Run(ctx, "-c", "pack.depth=20", "-c", "pack.threads=1", "gc", "--quiet")
	if err != nil {
		return err
	}
	view, err := s.View()
	if err != nil {
		return err
	}
	defer view.Close()
	return view.UnpackHead()
}

// UnpackHead keeps loose copies of the few objects that every command reads, so
// that most commands never load a pack's index or follow its deltas.
func (v *View) UnpackHead() error {
	hashes := []plumbing.Hash{v.ID, v.head, v.headPages.root}
	for _, kind := range page.Types {
		top, _, _ := strings.Cut(kind.Dir(), "/")
		for _, dir := range []string{top, kind.Dir()} {
			hash, err := v.folderHash(v.headPages.root, dir)
			if err != nil {
				return err
			}
			hashes = append(hashes, hash)
		}
	}
	for _, hash := range hashes {
		if _, err := v.storage.LooseObjectTime(hash); err == nil || hash.IsZero() {
			continue
		}
		encoded, err := v.read(plumbing.AnyObject, hash)
		if err == nil {
			_, err = v.put(encoded)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
