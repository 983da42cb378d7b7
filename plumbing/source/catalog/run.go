package catalog

import (
	"crypto/sha1" //nolint:gosec // only detects change
	"encoding/hex"

	"gitctx/plumbing/source/pagefiles"
)

// run is a stretch of neighbouring files in one folder. Where a run ends depends
// only on its last slug, so adding or removing a page disturbs no run elsewhere.
type run struct {
	files  []pagefiles.File
	digest string
}

const meanRunLength = 64

func runsOf(files []pagefiles.File) []run {
	var runs []run
	start := 0
	for i, file := range files {
		if i+1 == len(files) || files[i+1].Ref.Type != file.Ref.Type || hashText(string(file.Ref.Slug))%meanRunLength == 0 {
			members := files[start : i+1]
			runs = append(runs, run{files: members, digest: digestOf(members)})
			start = i + 1
		}
	}
	return runs
}

func digestOf(files []pagefiles.File) string {
	digest := sha1.New() //nolint:gosec // only detects change
	var line []byte
	for i := range files {
		file := &files[i]
		line = append(append(append(line[:0], file.Ref.Slug...), '/', file.Ref.Type[0]), file.Blob[:]...)
		digest.Write(line)
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// hashText is FNV-1a, blind to the case of ASCII letters, with its high bits
// mixed into the low ones.
func hashText(text string) uint32 {
	hash := uint32(2166136261)
	for i := range len(text) {
		hash = (hash ^ uint32(text[i]|0x20)) * 16777619
	}
	return hash ^ hash>>15
}
