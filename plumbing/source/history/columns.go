package history

import (
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/cache"
)

const (
	commitColumns = `seq, hash, merge, author, email, time, subject, client`
	changeColumns = `path, blob, old_blob, renamed_from, renamed_to`
)

func (c *Commit) columns() []any {
	return []any{&c.Seq, (*hashColumn)(&c.Hash), &c.Merge, &c.Author, &c.Email, (*timeColumn)(&c.Time), &c.Subject, &c.Client}
}

func (c *Change) columns() []any {
	return []any{(*refColumn)(&c.Ref), (*hashColumn)(&c.Blob), (*hashColumn)(&c.OldBlob), (*refColumn)(&c.RenamedFrom), (*refColumn)(&c.RenamedTo)}
}

type hashColumn plumbing.Hash

func (h *hashColumn) Scan(value any) error {
	raw, ok := value.([]byte)
	if !ok || len(raw) != len(h) {
		return cache.ErrDamaged
	}
	copy(h[:], raw)
	return nil
}

type timeColumn time.Time

func (t *timeColumn) Scan(value any) error {
	seconds, ok := value.(int64)
	if !ok {
		return cache.ErrDamaged
	}
	*t = timeColumn(time.Unix(seconds, 0).UTC())
	return nil
}

// refColumn is a page's path, or "" for none.
type refColumn page.Ref

func (r *refColumn) Scan(value any) error {
	path, _ := value.(string)
	if path == "" {
		*r = refColumn{}
		return nil
	}
	ref, err := page.ParsePath(path)
	if err != nil {
		return cache.ErrDamaged
	}
	*r = refColumn(ref)
	return nil
}

func pathOf(ref page.Ref) string {
	if ref.Slug == "" {
		return ""
	}
	return ref.Path()
}
