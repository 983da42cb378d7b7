package report

import "gitctx/plumbing/ops/teamsync"

func (l *listing) proposed(b *teamsync.Batch, pushed *teamsync.Pushed) {
	l.line("Proposed %d page(s) on the branch %s", pushed.Count, pushed.Branch)
	if pushed.Link != "" {
		l.line("Ask for a review: %s", quoteLine(pushed.Link, 500))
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
