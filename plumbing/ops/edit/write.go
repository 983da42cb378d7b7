package edit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/markdown"
)

// WriteRequest is a whole body, and the metadata to change.
type WriteRequest struct {
	Slug, Type, Body string
	Metadata
	// Author counts for a new page only.
	Author, Agent string
	// Replace skips the session's guard.
	Replace bool
}

// GuardError is a write that would undo text which its author has not seen.
// Nothing was written. Show Current, and tell the session if it was shown whole.
type GuardError struct {
	Current *page.Page
	// Conflicts is empty when the page was never read at all.
	Conflicts []merge.Conflict
}

func (e *GuardError) Error() string {
	if len(e.Conflicts) == 0 {
		return e.Current.Path() + " exists and you have not read it whole; nothing was written"
	}
	// The page's text follows this message, and must still fit.
	parts := lists.Map(e.Conflicts[:min(len(e.Conflicts), 5)], func(c merge.Conflict) string { return markdown.Shorten(c.Where, 100) })
	return fmt.Sprintf("%s changed since you read it, in the same place as your text (%s); nothing was written",
		e.Current.Path(), strings.Join(slices.Compact(parts), ", "))
}

func refuse(current *page.Page, conflicts ...merge.Conflict) error {
	return fault.New(fault.Conflict, "", "%w", &GuardError{Current: current, Conflicts: conflicts})
}

// Write creates or replaces a page. An agent passes its session, and is guarded
// by it; a person passes nil.
func Write(ctx context.Context, l *library.Library, session *Session, request WriteRequest) (*Written, error) {
	p := l.Home
	ref, err := p.NewRef(request.Type, request.Slug)
	if err != nil {
		return nil, fault.New(fault.Usage, "", "%w", err)
	}
	given, err := readBody(ref, request.Body)
	if err != nil {
		return nil, err
	}
	anchors, err := request.pin(ctx, l, given.Page)
	if err != nil {
		return nil, err
	}
	over := func(start *page.Page) (*page.Page, error) { return request.over(start, given.Page, anchors) }
	seen := session.origin(ref, &attempt{draft: over, part: func(of *page.Page) string { return of.Body }})
	var believed *page.Page
	var merged bool
	written, err := save(ctx, p, session, ref, func(view *store.View, old existing) (*page.Page, error) {
		start := old.page
		switch guarded := session != nil && !request.Replace; {
		case guarded && old.unreadable != nil:
			return nil, fault.New(fault.Failed, "correct the file, or pass replace: true to write over it", "%w", old.unreadable)
		case start == nil || request.Replace:
		case !guarded:
			start = cmp.Or(given.origin(ctx, p, view, old.Local), start)
		case seen == nil || !seen.whole:
			return nil, refuse(old.page)
		default:
			start = seen.Page
		}
		draft, err := over(start)
		if err != nil {
			return nil, err
		}
		if session != nil && draft.Agent == "" {
			draft.Agent = agentOf(git.Client(ctx))
		}
		if start == old.page || start.IsLocal() {
			draft.InheritMark(old.Data)
		}
		if start == nil && seen != nil {
			draft.KeepMark(seen.Page) // it was renamed or removed since
		}
		if start != nil && request.Code == nil && (draft.Body != start.Body || draft.Summary != start.Summary) {
			draft.Code = pinAnew(ctx, l, draft.Code)
		}
		believed = draft.Clone()
		draft, merged, err = mergeSince(start, draft, old.page)
		return draft, err
	})
	if err != nil {
		if errors.As(err, new(*GuardError)) {
			session.refused(seen)
		}
		return nil, err
	}
	written.Revived, written.Merged = written.Created && seen != nil, merged
	// The writer knows its own text, not what was merged into it.
	session.supersede(seen, &sight{Page: believed, whole: true, written: true, outdated: merged})
	if written.Created {
		// Only a hint: the write stands without it.
		written.Similar, _ = p.Catalog.Similar(ctx, believed)
	}
	return written, nil
}

// over applies the request to a copy of start, which may be nil. The keys that
// the body brought come first, so arguments win.
func (r *WriteRequest) over(start, given *page.Page, anchors []page.Anchor) (*page.Page, error) {
	draft := cmp.Or(start, &page.Page{Ref: given.Ref}).Clone()
	draft.Body = markdown.RestoreComments(draft.Body, given.Body)
	if draft.Agent = cmp.Or(r.Agent, given.Agent, draft.Agent); start == nil {
		draft.Author, draft.Created = cmp.Or(r.Author, given.Author), given.Created
	}
	takeKeys(draft, given)
	r.apply(draft, anchors)
	return normalize(draft)
}

// normalize gives a page as it will read back from disk.
func normalize(draft *page.Page) (*page.Page, error) {
	data := draft.Bytes()
	if len(data) > page.MaxSize {
		return nil, tooLarge(draft.Ref)
	}
	return page.Parse(draft.Ref, data)
}

// mergeSince adds to draft what happened to the page since start was read.
func mergeSince(start, draft, current *page.Page) (result *page.Page, merged bool, err error) {
	if current == nil || start == current || start != nil && page.Same(draft.Ref, start.Bytes(), current.Bytes()) {
		return draft, false, nil
	}
	outcome := merge.Pages(start, draft, current, merge.Mine)
	if len(outcome.Conflicts) > 0 {
		return nil, false, refuse(current, outcome.Conflicts...)
	}
	return outcome.Page, true, nil
}

// agentOf shortens an MCP client's name to its agent's.
func agentOf(client string) string {
	name := strings.ToLower(client)
	for _, agent := range []string{"claude", "codex", "cursor", "gemini", "copilot", "opencode"} {
		if strings.Contains(name, agent) {
			return agent
		}
	}
	if client == git.CLIClient {
		return "claude" // the client gave no name
	}
	return strings.ReplaceAll(name, " ", "-")
}

// SaveEdited takes a file from an editor, and merges it with whatever happened
// to the page since the editor was given opened. On an error nothing is
// written, so the caller must keep the edited text.
func SaveEdited(ctx context.Context, p *source.Source, ref page.Ref, opened, edited []byte) (*Written, error) {
	draft, err := page.Parse(ref, edited)
	if err != nil {
		return nil, err
	}
	start, _ := page.Parse(ref, opened)
	var merged bool
	written, err := save(ctx, p, nil, ref, func(_ *store.View, old existing) (result *page.Page, err error) {
		if old.unreadable != nil && !bytes.Equal(old.Data, opened) {
			return nil, fault.New(fault.Conflict, "correct that line first", "the page changed while you were editing, and cannot be merged: %w", old.unreadable)
		}
		result, merged, err = mergeSince(start, draft, old.page)
		return result, err
	})
	if err == nil {
		written.Merged = merged
	}
	return written, err
}
