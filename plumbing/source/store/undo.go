package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/lists"
)

// The undo ref's tree is DAY/HOUR/NANOSECONDS-TYPE-SLUG, so that keeping a
// version rewrites only small trees, and expiry drops whole days.
const (
	undoDays   = 90
	undoFolder = time.DateOnly + "/15/"
)

// Kept is a local version that was replaced or removed.
type Kept struct {
	Ref  page.Ref
	Blob plumbing.Hash
	Time time.Time
}

func (k Kept) path() string {
	return fmt.Sprintf("%s%d-%s", k.Time.UTC().Format(undoFolder), k.Time.UnixNano(), flatName(k.Ref))
}

func (o *Objects) undoTree() (plumbing.Hash, error) {
	commit, err := o.Ref(undoRef)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return o.RootTree(commit)
}

// Kept lists the local versions that match, newest first. They may hold what
// was purged from the server, so they are for the person at this machine only.
func (o *Objects) Kept(matches func(page.Ref) bool) ([]Kept, error) {
	root, err := o.undoTree()
	if err != nil {
		return nil, err
	}
	var all []Kept
	err = o.walkTree("undo/", root, func(_ string, e object.TreeEntry) {
		stamp, name, _ := strings.Cut(e.Name, "-")
		nanoseconds, _ := strconv.ParseInt(stamp, 10, 64)
		if ref := parseFlatName(name); matches(ref) {
			all = append(all, Kept{Ref: ref, Blob: e.Hash, Time: time.Unix(0, nanoseconds).UTC()})
		}
	})
	slices.Reverse(all)
	return all, err
}

func (o *Objects) keep(ctx context.Context, files []Local) error {
	now := time.Now()
	var edits []FileEdit
	for _, file := range files {
		blob, err := o.WriteBlob(file.Data)
		if err != nil {
			return err
		}
		edits = append(edits, FileEdit{Path: Kept{Ref: file.Ref, Time: now}.path(), Blob: blob})
	}
	if len(edits) == 0 {
		return nil
	}
	return o.editUndo(ctx, edits)
}

// editUndo also drops the days that have expired.
func (o *Objects) editUndo(ctx context.Context, edits []FileEdit) error {
	root, err := o.undoTree()
	if err != nil {
		return err
	}
	days, err := o.tree("undo/", root)
	if err != nil {
		return err
	}
	oldest := time.Now().UTC().AddDate(0, 0, -undoDays).Format(time.DateOnly)
	for _, day := range days.entries {
		if day.Name < oldest {
			edits = append(edits, FileEdit{Path: day.Name})
		}
	}
	if len(edits) == 0 {
		return nil
	}
	if root, err = o.EditTree(root, edits...); err != nil {
		return err
	}
	commit, err := o.writeRecord(root, plumbing.ZeroHash, "Versions kept for undo")
	if err != nil {
		return err
	}
	return o.store.SetRefs(ctx, RefUpdate{Name: undoRef, To: commit})
}

// Forget erases the matching local versions from the disk, and counts them.
func (s *Store) Forget(ctx context.Context, matches func(page.Ref) bool) (int, error) {
	unlock, err := s.Lock(ctx)
	if err != nil {
		return 0, err
	}
	defer unlock()
	o := s.Objects()
	defer o.Close()
	kept, err := o.Kept(matches)
	if err != nil {
		return 0, err
	}
	edits := lists.Map(kept, func(k Kept) FileEdit { return FileEdit{Path: k.path()} })
	if err := o.editUndo(ctx, edits); err != nil {
		return 0, err
	}
	_, err = s.at.StoreGit().Run(ctx, "gc", "--quiet", "--force", "--prune=now")
	return len(kept), err
}
