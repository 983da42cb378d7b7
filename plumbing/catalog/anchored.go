package catalog

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"os"

	"gitctx/plumbing/atomicfile"
	"gitctx/plumbing/cachefile"
	"gitctx/plumbing/page"
)

// Loading all shelves would take most of the time of `stale`, and of the hook that
// runs after every file that an agent opens. So they keep an extract: the records
// with anchors or `supersedes`. A hook's is good until the shelves' edition
// changes, and a command's until the files do.
const (
	hookExtractFile = "catalog-anchored"
	extractFile     = "catalog-anchored-current"
	editionFile     = "catalog-edition"
)

// Anchored gives the pages that have `code`.
func (c *Catalog) Anchored(ctx context.Context) ([]Entry, error) {
	return c.AnchoredWhere(ctx, func(page.Anchor) bool { return true })
}

// AnchoredWhere gives the pages that have an anchor which passes the test.
func (c *Catalog) AnchoredWhere(ctx context.Context, test func(page.Anchor) bool) ([]Entry, error) {
	v, err := c.anchoredView(ctx)
	if err != nil {
		return nil, err
	}
	return v.entries(func(r *record) bool {
		for a := range r.anchors() {
			if test(a) {
				return true
			}
		}
		return false
	}), nil
}

// newEdition follows every change of the stored shelves.
func (c *Catalog) newEdition() {
	_ = atomicfile.Write(c.ws.CachePath(editionFile), binary.AppendUvarint(nil, rand.Uint64()), 0o644) //nolint:gosec // only has to differ
}

func (c *Catalog) anchoredView(ctx context.Context) (view, error) {
	if c.bounded && c.isLarge() {
		// The edition is read before the shelves, so an extract is never older than it claims.
		edition, _ := os.ReadFile(c.ws.CachePath(editionFile))
		if v, ok := c.readExtract(hookExtractFile, string(edition)); ok {
			return v, nil
		}
		v, err := c.storedView(ctx)
		if err == nil {
			c.writeExtract(hookExtractFile, string(edition), v)
		}
		return v, err
	}
	snapshot, err := c.files.Scan()
	if err != nil {
		return view{}, err
	}
	if v, ok := c.readExtract(extractFile, snapshot.Digest); ok {
		return v, nil
	}
	v, err := c.view(ctx)
	if err == nil {
		c.writeExtract(extractFile, v.digest, v)
	}
	return v, err
}

func (c *Catalog) readExtract(name, key string) (view, bool) {
	records, ok := cachefile.Read(c.ws.CachePath(name), key+format)
	return view{shelves: []shelf{{records: records}}}, ok
}

func (c *Catalog) writeExtract(name, key string, v view) {
	var data []byte
	for r := range v.pages() {
		if r.code != "" || r.supersedes != "" {
			r.blob, r.links, r.name, r.topic, r.sketch = "", "", "", "", ""
			data = r.encode(data)
		}
	}
	cachefile.Write(c.ws.CachePath(name), key+format, data)
}
