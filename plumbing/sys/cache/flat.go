package cache

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"unsafe"

	"gitctx/plumbing/sys/files"
)

// ReadFile gives what was written under the same key. The key holds whatever the
// data depends on, such as the version of its layout.
func ReadFile(path, key string) (content string, ok bool) {
	data, _ := os.ReadFile(path)
	end := len(data) - crc32.Size
	if end < 0 || checksum(key, data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return "", false
	}
	// Nothing else refers to data, and a copy would double the memory of a large store.
	return unsafe.String(unsafe.SliceData(data), end), true
}

// WriteFile is best effort: the last writer wins, and what is lost is derived
// again. It appends to data.
func WriteFile(path, key string, data []byte) {
	_ = files.Write(path, binary.LittleEndian.AppendUint32(data, checksum(key, data)), 0o644)
}

func checksum(key string, data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(key)), crc32.IEEETable, data)
}
