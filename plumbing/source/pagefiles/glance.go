package pagefiles

import (
	"os"
	"slices"
	"strings"

	"gitctx/plumbing/sys/cache"
)

// A glance looks at every file of a store up to wholeGlance, and at the latest changed
// of a larger one. One look costs some microseconds, and a hook has a few milliseconds.
const wholeGlance, partialGlance = 4000, 1000

const glanceLayout = "2"

func (t *Tree) glancePath() string { return t.at.CachePath("files-glance") }

// Glance gives the [Snapshot.Digest] sooner than a scan, and must never precede a
// write. Any file that came, went or was replaced is noticed. So is an edit in
// place, unless partial is set and the file is none of the latest.
func (t *Tree) Glance() (digest string, partial bool, err error) {
	if t.Seen() == nil {
		if digest, partial, ok := t.recheck(); ok {
			return digest, partial, nil
		}
	}
	snapshot, err := t.Scan()
	if err != nil {
		return "", false, err
	}
	t.NoteGlance()
	return snapshot.Digest, false, nil
}

// recheck reads what [Tree.NoteGlance] wrote: the digest and whether files were
// left out, then each folder's record and its files, ended by an empty name.
func (t *Tree) recheck() (digest string, partial, ok bool) {
	data, ok := cache.ReadFile(t.glancePath(), glanceLayout)
	if !ok {
		return "", false, false
	}
	digest, data, _ = strings.Cut(data, "\x00")
	partial, data = data[0] == 1, data[1:]
	for _, f := range t.folders {
		if data, ok = f.recheck(data); !ok {
			return "", false, false
		}
	}
	return digest, partial, true
}

func (f *folder) recheck(data string) (rest string, unchanged bool) {
	was, _ := decodeRecord(data)
	if stamp, _, _ := statPath(f.dir); stamp != was {
		return "", false
	}
	name, rest, _ := strings.Cut(data[recordSize:], "\x00")
	if name == "" {
		return rest, true
	}
	dir, err := os.Open(f.dir)
	if err != nil {
		return "", false
	}
	defer dir.Close()
	for ; name != ""; name, rest, _ = strings.Cut(rest[recordSize:], "\x00") {
		was, _ = decodeRecord(rest)
		if stat, _, _ := statAt(dir, name); stat != was {
			return "", false
		}
	}
	return rest, true
}

// NoteGlance lets later processes glance at what the last scan found.
func (t *Tree) NoteGlance() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.snapshot == nil || t.noted == t.snapshot {
		return
	}
	var times []int64
	for _, f := range t.folders {
		if !f.listed && f.stamp != (Stat{}) || slices.ContainsFunc(f.entries, func(e entry) bool { return !e.trusted && e.stray == "" }) {
			return // too fresh for its times to tell a later change
		}
		for i := range f.entries {
			times = append(times, f.entries[i].stat.Changed)
		}
	}
	slices.Sort(times)
	looks := wholeGlance
	if len(times) > wholeGlance {
		looks = partialGlance
	}
	room := looks
	data := append([]byte(t.snapshot.Digest), 0, flag(len(times) > room))
	for _, f := range t.folders {
		data = appendRecord(data, f.stamp, true)
		for i := range f.entries {
			// A pull gives many files the same time.
			e, oldest := &f.entries[i], times[max(len(times)-looks, 0)]
			if e.stat.Changed > oldest || e.stat.Changed == oldest && room > 0 {
				data, room = appendRecord(append(append(data, e.name...), 0), e.stat, true), room-1
			}
		}
		data = append(data, 0)
	}
	cache.WriteFile(t.glancePath(), glanceLayout, data)
	t.noted = t.snapshot
}

// dropOutdatedGlance follows a scan, which may have found what a glance would not.
func (t *Tree) dropOutdatedGlance() {
	if data, ok := cache.ReadFile(t.glancePath(), glanceLayout); ok && !strings.HasPrefix(data, t.snapshot.Digest) {
		_ = os.Remove(t.glancePath())
	}
}
