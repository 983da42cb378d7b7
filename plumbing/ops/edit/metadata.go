package edit

import (
	"context"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/store"
)

// Metadata is the keys to change: nil keeps what the page has, and an empty value clears it.
type Metadata struct {
	Tags, Related, Sources, Code, Supersedes *[]string
	Summary                                  *string
}

// pin gives the anchors that the page is to have, or nil to keep its own. Those
// that a body's frontmatter brought keep their pins.
func (m Metadata) pin(ctx context.Context, l *library.Library, given *page.Page) ([]page.Anchor, error) {
	var anchors []page.Anchor
	var refs []string
	if m.Code != nil {
		anchors, refs = []page.Anchor{}, *m.Code
	} else if given != nil {
		for _, a := range given.Code {
			if a.Fingerprint == "" {
				refs = append(refs, a.Ref)
			} else {
				anchors = append(anchors, a)
			}
		}
	}
	if len(refs) == 0 {
		return anchors, nil
	}
	pinned, err := anchor.Pin(ctx, l.Host, refs)
	return append(anchors, pinned...), err
}

func (m Metadata) apply(draft *page.Page, anchors []page.Anchor) {
	for field, value := range map[*[]string]*[]string{
		&draft.Tags: m.Tags, &draft.Related: m.Related, &draft.Sources: m.Sources, &draft.Supersedes: m.Supersedes,
	} {
		if value != nil {
			*field = *value
		}
	}
	if m.Summary != nil {
		draft.Summary = *m.Summary
	}
	if anchors != nil {
		draft.Code = anchors
	}
}

// SetMetadata changes keys of a page, and leaves its body alone.
func SetMetadata(ctx context.Context, l *library.Library, session *Session, ref page.Ref, m Metadata) (*Written, error) {
	p := l.Home
	anchors, err := m.pin(ctx, l, nil)
	if err != nil {
		return nil, err
	}
	over := func(start *page.Page) (*page.Page, error) {
		draft := start.Clone()
		m.apply(draft, anchors)
		return normalize(draft)
	}
	written, err := save(ctx, p, session, ref, func(_ *store.View, old existing) (*page.Page, error) {
		current, err := old.require()
		if err != nil {
			return nil, err
		}
		return over(current)
	})
	if seen := session.origin(ref, nil); err == nil && seen != nil {
		believed := *seen
		if believed.Page, err = over(seen.Page); err == nil {
			session.supersede(seen, &believed)
		}
	}
	return written, err
}
