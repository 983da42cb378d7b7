package report

import (
	"fmt"

	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/text/frame"
)

const conflictHeading = "In conflict, and left as you had them (`git ctx resolve`)"

// Pulled says what a pull did.
func Pulled(p *teamsync.Pulled, most Rows) string {
	l := &listing{most: most}
	switch {
	case p.Vanished:
	case p.Count() > 0 || len(p.Conflicts) > 0:
		l.line("Pulled %d page(s); HEAD=%s", p.Count(), headName(p.Head))
	default:
		l.line("Already up to date; HEAD=%s", headName(p.Head))
	}
	l.incoming(p)
	l.serverNews(p)
	l.group(conflictHeading, p.Conflicts)
	return l.String()
}

func (l *listing) incoming(p *teamsync.Pulled) {
	l.paths("[NEW]   ", p.Added)
	l.paths("[EDIT]  ", p.Updated)
	l.paths("[MERGED] ", p.Merged)
	l.paths("[DELETE] ", p.Deleted)
}

func (l *listing) serverNews(p *teamsync.Pulled) {
	if p.Rewritten {
		l.line("The server's history was rewritten, and this copy now follows it. `git ctx restore SLUG` has the versions that went.")
	}
	if p.Vanished {
		l.vanished(p.Server.Ref)
	}
	l.problems("On the server, but not usable as pages", p.Problems)
	l.warning(p.Warning)
}

func (l *listing) vanished(ref string) {
	l.line("The server no longer has %s. Nothing was deleted here; `git ctx push --recreate` puts it back.", ref)
}

// Preview lists what a push is about to send.
func Preview(b *teamsync.Batch, most Rows) string {
	if b.Empty() {
		return ""
	}
	l := &listing{most: most}
	if len(b.Items) == 0 {
		l.line("About to push all the pages to %s", destination(b.Server))
		return l.String()
	}
	verb := "push"
	if b.Proposing {
		verb = "propose"
	}
	l.line("About to %s %d page(s) to %s:", verb, len(b.Items), destination(b.Server))
	l.rows(len(b.Items), func(i int) string { return PreviewRow(&b.Items[i]) })
	if b.Restarts {
		l.line("  and all the unchanged pages")
	}
	return l.String()
}

// destination gives the address too where git's settings changed it, since a fork has the same name.
func destination(server remote.Info) string {
	if server.Redirected {
		return frame.Line(server.Repo+" ("+server.URL+")", 1000)
	}
	return frame.Line(server.Repo, 200)
}

// PreviewRow is one page of a preview.
func PreviewRow(item *teamsync.Item) string {
	row := fmt.Sprintf("%-7s %s", "["+item.Action+"]", item.Path())
	switch {
	case item.Action == teamsync.Edit:
		if summary := item.Diff().Summary(); summary != "" {
			row += "  (" + frame.Line(summary, 300) + ")"
		}
	case item.Renamed.Slug == "":
	case item.Action == teamsync.Delete:
		row += "  (renamed to " + item.Renamed.Path() + ")"
	default:
		row += "  (renamed from " + item.Renamed.Path() + ")"
	}
	return row
}

// Pushed follows the [Preview]: the outcome, what came in first, and what was
// left out. For a dry run, pushed is nil.
func Pushed(b *teamsync.Batch, pushed *teamsync.Pushed, most Rows) string {
	l := &listing{most: most}
	sent := pushed != nil && pushed.Count > 0
	switch {
	case b.Blocked:
		l.line("Nothing was sent: a teammate changed the same part of a page first")
	case sent && pushed.Branch != "":
		l.proposed(b, pushed)
	case sent:
		l.line("Pushed %d page(s); HEAD=%s", pushed.Count, headName(pushed.Head))
		l.warning(pushed.Warning)
	case pushed == nil && !b.Empty():
		l.line("Dry run: nothing was sent")
	default:
		l.line("Nothing to push")
	}
	if sent && b.Server.Embedded {
		l.line("Nobody else can see these pages yet: the remote is local to this clone. Share them with `git ctx remote set NAME|URL`.")
	}
	return l.String() + AroundPush(b, most)
}

// AroundPush is the part of [Pushed] that holds even if nothing is sent.
func AroundPush(b *teamsync.Batch, most Rows) string {
	l := &listing{most: most}
	if b.Pulled.Count() > 0 {
		l.line("Merged %d page(s) from the server first:", b.Pulled.Count())
		l.incoming(b.Pulled)
	}
	l.serverNews(b.Pulled)
	l.group("Changed on the server too; a push would merge them first", b.Drifted)
	l.group("Left out, in conflict (`git ctx resolve`)", b.Conflicts)
	l.group("Left out, in review until merged or withdrawn (`git ctx push --withdraw`)", b.InReview)
	l.group("Left out, deletions that the push did not name", b.HeldDeletions)
	l.local("Left out, private or draft (a person can remove that key from the page)", b.Local)
	l.group("Left out, not written by this connection or not selected (if the user wants them shared, name them in slugs)", b.Unchosen)
	l.group(missingHeading, b.Missing)
	l.problems("Left out, not usable as pages", b.Problems)
	return l.String()
}

func (l *listing) proposed(b *teamsync.Batch, pushed *teamsync.Pushed) {
	l.line("Proposed %d page(s) on the branch %s", pushed.Count, pushed.Branch)
	if pushed.Link != "" {
		l.line("Ask for a review: %s", frame.Line(pushed.Link, 500))
	}
	l.line("Teammates get them once it is merged into %s on the git host.", b.Server.Ref)
}

func (l *listing) proposals(proposals []teamsync.Proposal) {
	for _, proposal := range proposals {
		l.group("In review on "+proposal.Branch+" (`git ctx push --withdraw` takes them back)", proposal.Pages)
	}
}

// Withdrawn names the proposals that were taken back, after what came in first.
func Withdrawn(withdrawn []teamsync.Withdrawn, pulled *teamsync.Pulled, most Rows) string {
	l := &listing{most: most}
	if len(withdrawn) == 0 {
		l.line("No open proposals")
	}
	for _, w := range withdrawn {
		l.group("Withdrew "+w.Branch+"; unpushed again", w.Pages)
		if w.BranchKept {
			l.line("Someone added commits to that branch, so it was not deleted; close it on the git host.")
		}
	}
	return l.String() + AroundPush(&teamsync.Batch{Pulled: pulled}, most)
}
