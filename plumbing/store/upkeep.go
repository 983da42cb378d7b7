package store

import (
	"context"
	"os"
	"path/filepath"
)

// Loose objects spread evenly over 256 folders, so two of them tell the total.
// Each push leaves a whole page folder's tree, so pack sooner than git would.
const (
	mostSampledObjects = 16
	mostPackFiles      = 100
)

// NeedsPacking is cheap enough to ask after every sync.
func (s *Store) NeedsPacking() bool {
	count := func(dir string) int {
		names, _ := os.ReadDir(filepath.Join(s.ws.GitDir(), "objects", dir))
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
	_, err = s.ws.StoreGit().Run(ctx, "-c", "pack.depth=20", "-c", "pack.threads=1", "gc", "--quiet")
	return err
}
