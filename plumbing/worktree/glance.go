package worktree

// glanceAbove is the size from which a glance does not look at every file of a folder.
const glanceAbove = 500

// Glance suits a hook that only reminds, and must never precede a write: a large
// folder in which no file has come, gone or been replaced is taken as the last
// scan left it. An edit made in place there is missed until the next real scan.
func (t *Tree) Glance() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.oneShot = true
	for _, f := range t.folders {
		f.loadCache()
		f.loaded, f.known = true, f.listed && len(f.entries) > glanceAbove
		for _, e := range f.entries {
			if !e.trusted {
				f.touched[e.name] = true
			}
		}
	}
}
