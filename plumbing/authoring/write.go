package authoring

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gitctx/plumbing/anchor"
	"gitctx/plumbing/fault"
	"gitctx/plumbing/frame"
	"gitctx/plumbing/markdown"
	"gitctx/plumbing/merge"
	"gitctx/plumbing/page"
	"gitctx/plumbing/project"
	"gitctx/plumbing/workspace"
)

// WriteRequest is a whole body, and the metadata to change: nil keeps what the
// page has, and an empty value clears it.
type WriteRequest struct {
	Slug, Type, Body                         string
	Tags, Related, Sources, Code, Supersedes *[]string
	Summary                                  *string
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
	var parts []string
	// The page's text follows this message, and must still fit.
	for _, c := range e.Conflicts[:min(len(e.Conflicts), 5)] {
		parts = append(parts, markdown.Shorten(c.Where, 100))
	}
	return fmt.Sprintf("%s changed since you read it, in the same place as your text (%s); nothing was written",
		e.Current.Path(), strings.Join(slices.Compact(parts), ", "))
}

func refuse(current *page.Page, conflicts ...merge.Conflict) error {
	return fault.New(fault.Conflict, "", "%w", &GuardError{Current: current, Conflicts: conflicts})
}

// Write creates or replaces a page. An agent passes its session, and is guarded
// by it; a person passes nil.
func Write(ctx context.Context, p *project.Project, session *Session, request WriteRequest) (*Written, error) {
	ref, err := page.NewRef(request.Type, request.Slug)
	if err != nil {
		return nil, fault.New(fault.Usage, "", "%w", err)
	}
	if len(request.Body) > page.MaxSize {
		return nil, tooLarge(ref)
	}
	var anchors []page.Anchor
	if request.Code != nil && len(*request.Code) > 0 {
		if anchors, err = anchor.Pin(ctx, p.Workspace, *request.Code); err != nil {
			return nil, err
		}
	}
	var believed *page.Page
	var merged bool
	written, err := save(ctx, p, ref, func(old existing) (*page.Page, error) {
		start := old.page
		guarded := session != nil && !request.Replace
		if guarded && old.unreadable != nil {
			return nil, fault.New(fault.Failed, "correct the file, or pass replace: true to write over it", "%w", old.unreadable)
		}
		if guarded && start != nil {
			var whole bool
			if start, whole = session.lastSeen(ref); !whole {
				return nil, refuse(old.page)
			}
		}
		draft, err := request.over(ref, start, anchors)
		if err != nil {
			return nil, err
		}
		if session != nil && draft.Agent == "" {
			draft.Agent = agentOf(workspace.Client(ctx))
		}
		if start == old.page || start.IsLocal() {
			draft.InheritMark(old.Data)
		}
		believed = draft.Clone()
		draft, merged, err = mergeSince(start, draft, old.page)
		return draft, err
	})
	if err != nil {
		return nil, err
	}
	seen, _ := session.lastSeen(ref)
	written.Revived = written.Created && seen != nil
	// The writer knows its own text, not what was merged into it.
	session.Saw(believed)
	written.Merged = merged
	if written.Created {
		// Only a hint: the write stands without it.
		written.Similar, _ = p.Catalog.Similar(ctx, believed)
	}
	return written, nil
}

// over applies the request to a copy of start, which may be nil.
func (r *WriteRequest) over(ref page.Ref, start *page.Page, anchors []page.Anchor) (*page.Page, error) {
	draft := &page.Page{Ref: ref}
	if start != nil {
		draft = start.Clone()
	}
	draft.Body = markdown.RestoreComments(draft.Body, frame.Unframe(page.CleanText(r.Body)))
	draft.Author, draft.Agent = cmp.Or(draft.Author, r.Author), cmp.Or(r.Agent, draft.Agent)
	for field, value := range map[*[]string]*[]string{
		&draft.Tags: r.Tags, &draft.Related: r.Related, &draft.Sources: r.Sources, &draft.Supersedes: r.Supersedes,
	} {
		if value != nil {
			*field = *value
		}
	}
	if r.Summary != nil {
		draft.Summary = *r.Summary
	}
	if r.Code != nil {
		draft.Code = anchors
	}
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
	if client == workspace.CLIClient {
		return "claude" // the client gave no name
	}
	return strings.ReplaceAll(name, " ", "-")
}

// SaveEdited takes a file from an editor, and merges it with whatever happened
// to the page since the editor was given opened. On an error nothing is
// written, so the caller must keep the edited text.
func SaveEdited(ctx context.Context, p *project.Project, ref page.Ref, opened, edited []byte) (*Written, error) {
	draft, err := page.Parse(ref, edited)
	if err != nil {
		return nil, err
	}
	start, _ := page.Parse(ref, opened)
	var merged bool
	written, err := save(ctx, p, ref, func(old existing) (result *page.Page, err error) {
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
