package pagefiles

import (
	"bytes"
	"encoding/binary"
	"errors"

	"golang.org/x/sys/unix"
)

// watcher reads inotify's queue when asked, not from a goroutine: the kernel
// queues an event before the write returns, so a scan misses no earlier edit.
type watcher struct {
	fd      int
	started bool
	watches map[*folder]int
	buffer  []byte
}

const watchedEvents = unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CLOSE_WRITE | unix.IN_CREATE | unix.IN_DELETE |
	unix.IN_MOVED_FROM | unix.IN_MOVED_TO | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW

// collect marks the files that changed, or a whole folder when that is unknown.
func (w *watcher) collect(folders []*folder) {
	if !w.started {
		fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
		*w = watcher{fd: fd, started: err == nil, watches: map[*folder]int{}, buffer: make([]byte, 64<<10)}
	}
	complete := w.started && w.drain()
	for _, f := range folders {
		// Adding a watch again gives the same number, unless the folder was replaced.
		watch, err := unix.InotifyAddWatch(w.fd, f.dir, watchedEvents)
		if !complete || err != nil || watch != w.watches[f] || !reportsAllChanges(f.dir) {
			f.known = false
		}
		w.watches[f] = watch
	}
}

func (w *watcher) drain() (complete bool) {
	complete = true
	for {
		n, err := unix.Read(w.fd, w.buffer)
		if err != nil {
			return complete && errors.Is(err, unix.EAGAIN)
		}
		for events := w.buffer[:n]; len(events) > 0; {
			watch, mask := int(int32(binary.NativeEndian.Uint32(events))), binary.NativeEndian.Uint32(events[4:])
			end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(events[12:]))
			name := string(bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00"))
			complete = complete && mask&unix.IN_Q_OVERFLOW == 0
			for f, id := range w.watches {
				if id == watch && name != "" {
					f.touched[name] = true
				}
			}
			events = events[end:]
		}
	}
}

// reportsAllChanges is false on network and container mounts, where inotify
// hears nothing of edits made from the other side.
func reportsAllChanges(dir string) bool {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return false
	}
	switch uint32(fs.Type) {
	case unix.NFS_SUPER_MAGIC, unix.FUSE_SUPER_MAGIC, unix.V9FS_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC:
		return false
	}
	return true
}

func (w *watcher) close() {
	if w.started {
		_ = unix.Close(w.fd)
	}
}
