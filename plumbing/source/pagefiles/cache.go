package pagefiles

import (
	"encoding/binary"

	"gitctx/plumbing/sys/cache"
)

// A folder's stat cache is read by every command, so it is flat: the folder's
// own record, a record and a name for each entry.
const (
	cacheLayout = "2"
	recordSize  = 4*8 + 3*4 + 1
	hashSize    = 20
)

var order = binary.LittleEndian

func (f *folder) loadCache() {
	data, ok := cache.ReadFile(f.cachePath, cacheLayout)
	end := len(data)
	if !ok || end < recordSize {
		return
	}
	f.stamp, f.listed = decodeRecord(data)
	f.entries = make([]entry, 0, end/(recordSize+hashSize+16))
	for at := recordSize; at < end; {
		nameAt := at + recordSize + hashSize + 2
		next := nameAt + int(order.Uint16([]byte(data[nameAt-2:nameAt])))
		e := newEntry(data[nameAt:next])
		e.stat, e.trusted = decodeRecord(data[at:])
		copy(e.blob[:], data[at+recordSize:])
		f.entries = append(f.entries, e)
		at = next
	}
}

func (f *folder) saveCache() {
	data := make([]byte, 0, (len(f.entries)+1)*(recordSize+hashSize+40))
	data = appendRecord(data, f.stamp, f.listed)
	for i := range f.entries {
		e := &f.entries[i]
		data = append(appendRecord(data, e.stat, e.trusted), e.blob[:]...)
		data = order.AppendUint16(data, uint16(len(e.name)))
		data = append(data, e.name...)
	}
	cache.WriteFile(f.cachePath, cacheLayout, data)
}

func appendRecord(data []byte, s Stat, trusted bool) []byte {
	for _, n := range [...]uint64{uint64(s.Size), uint64(s.Modified), uint64(s.Changed), s.Inode} {
		data = order.AppendUint64(data, n)
	}
	for _, n := range [...]uint32{s.Device, s.UID, s.GID} {
		data = order.AppendUint32(data, n)
	}
	return append(data, flag(trusted))
}

func decodeRecord(text string) (s Stat, trusted bool) {
	data := []byte(text[:recordSize])
	return Stat{
		Size:     int64(order.Uint64(data)),
		Modified: int64(order.Uint64(data[8:])),
		Changed:  int64(order.Uint64(data[16:])),
		Inode:    order.Uint64(data[24:]),
		Device:   order.Uint32(data[32:]),
		UID:      order.Uint32(data[36:]),
		GID:      order.Uint32(data[40:]),
	}, data[44] == 1
}

func flag(set bool) byte {
	if set {
		return 1
	}
	return 0
}
