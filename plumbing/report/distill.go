package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/handshake"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/frame"
)

const (
	windowHead, windowTail = 10, 40
	mostPausedPages        = 30
)

const sourceTemplate = `TEMPLATE (drop the headings that do not apply):
## Decision
What was settled, in a sentence or two.
## Why this approach
The evidence and constraints that decided it.
## Rejected alternatives
Each option that was weighed, and what ruled it out.
## Path of inquiry
How the session got there, in order.
## Dead-ends
What was tried and failed, so that nobody tries it again.
## Open questions
What is still unknown.
## Sources
Files, commits, issues and documents that were relied on.

Write only what the session supports. Redact keys, tokens, passwords and personal data: the whole team will read this page.`

// Paused asks the agent for the reasoning behind a batch.
func Paused(r handshake.Request, batch *teamsync.Batch, pause *handshake.Pause) string {
	return withTurns(pause.Choice, func(b *frame.Builder) {
		b.Open(frame.PushPaused, "reason=distill_required")
		b.Printf("Nothing was pushed yet. First record how this session reached its conclusion, so that teammates need not work it out again. Do these steps now.\n\n")
		b.Printf("STEP 1: write a source page, from BUFFER and what you remember. Give it as source_body in step 3, or write it with ctx_write_page.\ntype: source\nslug: %s", pause.Slug)
		b.Printf("tags: [%s]\nreasoning_summary: the conclusion, in at most 100 characters\n\n%s\n\n", someNames(pause.Tags), sourceTemplate)

		b.Printf("STEP 2: a named system (service, library, database) that this session learned something about gets an entity page: its job, location and traps. Write none as filler.")
		b.Printf("Entity pages that exist: %s\nNames in `related` with no page: %s", namesOrNone(pause.Entities), namesOrNone(pause.Missing))
		if len(pause.Unanchored) > 0 && len(pause.Files) > 0 {
			b.Printf("These pages have no `code`, so nobody meets them when opening the code: %s", someNames(pause.Unanchored))
			b.Printf("If they are about code, write them again with `code` (path, or better path#Symbol). The session touched: %s", someNames(pause.Files))
		}

		b.Printf("\nSTEP 3: call ctx_push again with the same filter, distill_done: true and source_slug; add source_body unless you wrote that page:\n%s", nextCall(r, pause))
		b.Printf("If the session holds no reasoning about these pages, call it with no_distill: true instead.")
		if len(batch.Conflicts) > 0 {
			b.Printf("%d page(s) are in conflict, and step 3 refuses until they are resolved; ctx_pull shows them.", len(batch.Conflicts))
		}

		b.Printf("\nPAGES")
		for _, item := range batch.Items[:min(len(batch.Items), mostPausedPages)] {
			b.Printf("  [%s] %s", item.Action, item.Path())
		}
		if more := len(batch.Items) - mostPausedPages; more > 0 {
			b.Printf("  and %d more", more)
		}
		if around := AroundPush(batch, 5); around != "" {
			b.Printf("%s", around)
		}
	})
}

// nextCall spells out the arguments that end a pause.
func nextCall(r handshake.Request, pause *handshake.Pause) string {
	call := struct {
		Feature string            `json:"feature,omitempty"`
		Type    page.Type         `json:"type,omitempty"`
		Slugs   []string          `json:"slugs,omitempty"`
		Message string            `json:"message,omitempty"`
		Done    bool              `json:"distill_done"`
		Source  page.Slug         `json:"source_slug"`
		Session session.SessionID `json:"session_id"`
	}{r.Tag, r.Type, r.Slugs, r.Message, true, pause.Slug, pause.ID}
	if text, _ := json.Marshal(call); len(text) < 2000 {
		return string(text)
	}
	return fmt.Sprintf("add session_id: %q to the arguments that you gave", pause.ID)
}

// someNames lists names in a bounded space.
func someNames(names []string) string {
	size := 0
	for i, name := range names {
		if size += len(name) + len(", "); size > 1000 {
			return strings.Join(append(slices.Clone(names[:i]), fmt.Sprintf("and %d more", len(names)-i)), ", ")
		}
	}
	return strings.Join(names, ", ")
}

func namesOrNone(names []string) string {
	if len(names) == 0 {
		return "(none)"
	}
	return someNames(names)
}

// CaptureTemplate is the template and the buffer of a pause, without a push. The choice may be nil.
func CaptureTemplate(choice *handshake.Choice) string {
	if choice == nil {
		var b frame.Builder
		openCaptureTemplate(&b)
		b.Printf("\nBUFFER: no turns were captured, so write from what you remember. `git ctx hooks status` shows whether capture is wired.")
		return b.String()
	}
	return withTurns(*choice, openCaptureTemplate)
}

func openCaptureTemplate(b *frame.Builder) {
	b.Open(frame.CaptureTemplate)
	b.Printf("To keep this session's reasoning, write it with ctx_write_page (type: source, slug: DATE-TOPIC-reasoning, a reasoning_summary of at most 100 characters). " +
		"Nothing is pushed: to share it, call ctx_push with distill_done: true and source_slug.\n\n" + sourceTemplate)
}

// CapturedTurns gives turns in full, as many as fit.
func CapturedTurns(choice handshake.Choice) string {
	choice.Dropped = 0
	for count := len(choice.Turns); ; count = count * 3 / 4 {
		var b frame.Builder
		openCaptureTemplate(&b)
		writeBuffer(&b, choice, turnLines(choice.Turns[:count], 0))
		if count < len(choice.Turns) {
			b.Printf("The rest did not fit: call again with from: %d.", choice.Turns[count].Number)
		}
		if text, whole := b.Render(); whole || count == 1 {
			return text
		}
	}
}

// withTurns ends a block with a window on the buffer, shortening the longest
// texts until the whole fits.
func withTurns(choice handshake.Choice, start func(*frame.Builder)) string {
	head, tail := choice.Turns, []session.Turn(nil)
	gap := ""
	if hiddenTurns := len(head) - windowHead - windowTail; hiddenTurns > 0 {
		head, tail = head[:windowHead], head[len(head)-windowTail:]
		gap = session.Gap{Truncated: session.Truncation{Dropped: hiddenTurns, Reason: "inline_window"}}.Line()
	}
	const longest, shortest = 4096, 40
	for limit, cut := longest, 0; ; limit = limit * 7 / 8 {
		var b frame.Builder
		start(&b)
		writeBuffer(&b, choice, turnLines(head, cut)+gap+turnLines(tail, cut))
		if gap != "" || cut > 0 {
			b.Printf("Turns were left out or shortened to fit. ctx_capture_session gives any range in full (session_id, from, to).")
		}
		if text, whole := b.Render(); whole || limit < shortest {
			return text
		}
		cut = limit
	}
}

// turnLines shortens each text to limit bytes, unless that is 0.
func turnLines(turns []session.Turn, limit int) string {
	var lines strings.Builder
	for _, turn := range turns {
		if limit > 0 {
			names := limit / 100
			turn.User, turn.Assistant = session.Cut(turn.User, limit), session.Cut(turn.Assistant, limit)
			turn.Tools, turn.Files = turn.Tools[:min(len(turn.Tools), names)], turn.Files[:min(len(turn.Files), names)]
		}
		lines.WriteString(turn.Line())
	}
	return lines.String()
}

func writeBuffer(b *frame.Builder, choice handshake.Choice, lines string) {
	b.Printf("\nBUFFER: session %s (%s), oldest first, secrets redacted.", choice.ID, choice.Reason)
	if len(choice.Others) > 0 {
		others := lists.Map(choice.Others, func(id session.SessionID) string { return string(id) })
		b.Printf("If this is not your session, call again with session_id. The others: %s", someNames(others))
	}
	if choice.Dropped > 0 {
		lines = session.CapGap(choice.Dropped).Line() + lines
	}
	b.DataBanner("turns recorded on this machine")
	b.More("use ctx_capture_session with from and to")
	b.Verbatim(lines)
}
