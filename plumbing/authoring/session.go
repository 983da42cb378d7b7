package authoring

import (
	"slices"
	"sync"

	"gitctx/plumbing/markdown"
	"gitctx/plumbing/page"
)

// Session remembers what one connection believes each page to say, so that its
// writes remove nothing unseen. Its zero value is ready; a nil one remembers nothing.
type Session struct {
	mu    sync.Mutex
	seen  map[page.Ref]sight
	order []page.Ref // least recent first
	bytes int
}

// sight is a page as stored, comments included.
type sight struct {
	data []byte
	// whole is false when only parts of it were served.
	whole bool
}

// Forgetting is safe: the page must then be read again before it is replaced.
const mostSessionBytes = 8 << 20

// Saw records a page that was served whole.
func (s *Session) Saw(version *page.Page) { s.remember(version, true) }

// SawPart records a page of which one section was served or, with no heading,
// some stretch. That is enough to edit a section, but not to replace the page.
func (s *Session) SawPart(version *page.Page, heading string) {
	believed, whole := s.lastSeen(version.Ref)
	if believed == nil {
		s.remember(version, false)
		return
	}
	start, end, err := markdown.FindSection(version.Body, heading)
	if heading == "" || err != nil {
		return
	}
	section := version.Body[start:end]
	if start, end, err = markdown.FindSection(believed.Body, heading); err != nil {
		believed.Body = joinBlocks(believed.Body, section)
	} else {
		believed.Body = withSection(believed.Body, start, end, section)
	}
	s.remember(believed, whole)
}

func (s *Session) remember(version *page.Page, whole bool) {
	if s == nil {
		return
	}
	data := version.Bytes()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.seen == nil {
		s.seen = map[page.Ref]sight{}
	}
	s.bytes += len(data) - len(s.seen[version.Ref].data)
	s.seen[version.Ref] = sight{data, whole}
	s.order = append(slices.DeleteFunc(s.order, func(ref page.Ref) bool { return ref == version.Ref }), version.Ref)
	for s.bytes > mostSessionBytes {
		s.bytes -= len(s.seen[s.order[0]].data)
		delete(s.seen, s.order[0])
		s.order = s.order[1:]
	}
}

func (s *Session) lastSeen(ref page.Ref) (version *page.Page, whole bool) {
	if s == nil {
		return nil, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	seen := s.seen[ref]
	if seen.data != nil {
		version, _ = page.Parse(ref, seen.data)
	}
	return version, seen.whole && version != nil
}
