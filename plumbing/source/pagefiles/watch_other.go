//go:build !linux

package pagefiles

// watcher has no source of events here that is certain to be current, so every
// scan checks every file.
type watcher struct{}

func (*watcher) collect(folders []*folder) {
	for _, f := range folders {
		f.known = false
	}
}

func (*watcher) close() {}
