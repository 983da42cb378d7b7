package edit

import (
	"slices"
	"sync"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/source"
	"gitctx/plumbing/text/markdown"
)

// Session remembers what one connection believes each page to say, so that its
// writes remove nothing unseen. Its zero value is ready; a nil one remembers nothing.
//
// An agent and its subagents share a connection and look alike. So each read
// leaves a sight of its own, and a write uses up the one that it was made from.
type Session struct {
	Conflicts source.Shown

	mu     sync.Mutex
	sights map[page.Ref][]*sight // oldest first
	order  []page.Ref            // least recent first
}

// sight is a page as stored, comments included.
type sight struct {
	*page.Page
	// whole is false when only parts of it were served.
	whole bool
	// written is the writer's own text, and not a read.
	written bool
	// outdated means that its holder has been told to read again.
	outdated bool
}

// Forgetting is safe: the page must then be read again before it is replaced.
const (
	mostSessionBytes = 8 << 20
	mostSights       = 6
)

// Saw records a page that was served whole.
func (s *Session) Saw(version *page.Page) {
	s.replace(version.Ref, func(old *sight) bool { return old.outdated || !old.whole }, &sight{Page: version.Clone(), whole: true})
}

// SawPart records a page of which one section was served or, with no heading,
// some stretch. That is enough to edit a section, but not to replace the page.
func (s *Session) SawPart(version *page.Page, heading string) {
	last := s.origin(version.Ref, nil)
	if last == nil {
		s.supersede(nil, &sight{Page: version.Clone()})
		return
	}
	start, end, err := markdown.FindSection(version.Body, heading)
	if heading == "" || err != nil {
		return
	}
	believed, section := *last, version.Body[start:end]
	believed.Page = last.Clone()
	if start, end, err = markdown.FindSection(believed.Body, heading); err != nil {
		believed.Body = joinBlocks(believed.Body, section)
	} else {
		believed.Body = withSection(believed.Body, start, end, section)
	}
	s.supersede(last, &believed)
}

// supersede puts next in the place of the sight that it was made from, if any.
func (s *Session) supersede(used, next *sight) {
	s.replace(next.Ref, func(old *sight) bool { return old == used }, next)
}

// refused keeps a sight until its holder has seen the newer text.
func (s *Session) refused(used *sight) {
	if s != nil && used != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		used.outdated = true
	}
}

func (s *Session) replace(ref page.Ref, gone func(*sight) bool, next *sight) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sights == nil {
		s.sights = map[page.Ref][]*sight{}
	}
	sights := append(slices.DeleteFunc(s.sights[ref], gone), next)
	s.sights[ref] = sights[max(len(sights)-mostSights, 0):]
	s.order = append(slices.DeleteFunc(s.order, func(other page.Ref) bool { return other == ref }), ref)
	bytes := 0
	for i, ref := range slices.Backward(s.order) {
		for _, sight := range s.sights[ref] {
			bytes += len(sight.Body) + 1<<10
		}
		if bytes > mostSessionBytes {
			for _, forgotten := range s.order[:i+1] {
				delete(s.sights, forgotten)
			}
			s.order = s.order[i+1:]
			return
		}
	}
}

// attempt is what a write would make of a sight.
type attempt struct {
	draft func(*page.Page) (*page.Page, error)
	// part is the text that the write replaces.
	part func(*page.Page) string
}

// origin gives the sight that a write was made from: the latest, unless the write
// shows no sign of what came after an earlier one. It is nil for a page never seen.
func (s *Session) origin(ref page.Ref, write *attempt) *sight {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var best *sight
	for _, older := range slices.Backward(s.sights[ref]) {
		if best == nil || write != nil && older.whole && write.predates(older, best) {
			best = older
		}
	}
	return best
}

func (a *attempt) predates(older, newer *sight) bool {
	draft, err := a.draft(older.Page)
	// Nobody writes a page only to leave it as it was: that is going back on purpose.
	if err != nil || page.Same(draft.Ref, draft.Bytes(), older.Bytes()) {
		return false
	}
	text, was, is := a.part(draft), a.part(older.Page), a.part(newer.Page)
	// A read that no write has used is the sign of a second writer.
	return merge.Predates(text, was, is) || newer.written && !older.written && merge.Ignores(text, was, is)
}
