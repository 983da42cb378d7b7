package catalog

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"os"

	"gitctx/plumbing/atomicfile"
	"gitctx/plumbing/page"
)

// A hook runs after every file that an agent opens, and loading all shelves
// would take most of its time. So in a large store it keeps an extract: the
// records with anchors or `supersedes`, good until the shelves' edition changes.
const (
	extractFile = "catalog-anchored"
	editionFile = "catalog-edition"
)

// AnchoredWhere gives the pages that have an anchor which passes the test.
func (c *Catalog) AnchoredWhere(ctx context.Context, test func(page.Anchor) bool) ([]Entry, error) {
	load := c.view
	if c.bounded && c.isLarge() {
		load = c.extract
	}
	v, err := load(ctx)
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

func (c *Catalog) extract(ctx context.Context) (view, error) {
	// The edition is read before the shelves, so an extract is never older than it claims.
	edition, _ := os.ReadFile(c.ws.CachePath(editionFile))
	seed := crc32.ChecksumIEEE(append(edition, format...))
	data, _ := os.ReadFile(c.ws.CachePath(extractFile))
	if end := len(data) - crc32.Size; end >= 0 && crc32.Update(seed, crc32.IEEETable, data[:end]) == binary.BigEndian.Uint32(data[end:]) {
		return view{shelves: []shelf{{records: string(data[:end])}}}, nil
	}
	v, err := c.storedView(ctx)
	if err != nil {
		return view{}, err
	}
	data = data[:0]
	for r := range v.pages() {
		if r.code != "" || r.supersedes != "" {
			r.blob, r.links, r.name, r.topic, r.sketch = "", "", "", "", ""
			data = r.encode(data)
		}
	}
	_ = atomicfile.Write(c.ws.CachePath(extractFile), binary.BigEndian.AppendUint32(data, crc32.Update(seed, crc32.IEEETable, data)), 0o644)
	return v, nil
}
