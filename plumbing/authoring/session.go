package authoring

import (
	"slices"
	"sync"

	"gitctx/plumbing/page"
)

// Session remembers the version of each page that one connection last saw
// whole, so that its writes remove nothing unseen. Its zero value is ready; a
// nil one remembers nothing.
type Session struct {
	mu    sync.Mutex
	seen  map[page.Ref][]byte
	order []page.Ref // least recent first
	bytes int
}

// Forgetting is safe: the page must then be read again before it is replaced.
const mostSessionBytes = 8 << 20

// Saw records a page that was served whole, as stored: comments included.
func (s *Session) Saw(version *page.Page) {
	if s == nil {
		return
	}
	data := version.Bytes()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.seen == nil {
		s.seen = map[page.Ref][]byte{}
	}
	s.bytes += len(data) - len(s.seen[version.Ref])
	s.seen[version.Ref] = data
	s.order = append(slices.DeleteFunc(s.order, func(ref page.Ref) bool { return ref == version.Ref }), version.Ref)
	for s.bytes > mostSessionBytes {
		s.bytes -= len(s.seen[s.order[0]])
		delete(s.seen, s.order[0])
		s.order = s.order[1:]
	}
}

func (s *Session) lastSeen(ref page.Ref) *page.Page {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	data, ok := s.seen[ref]
	if !ok {
		return nil
	}
	version, _ := page.Parse(ref, data)
	return version
}
