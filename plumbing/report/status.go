package report

import (
	"strconv"

	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/frame"
)

const missingHeading = "Missing here, but not deleted for the team (`git ctx rm` deletes, `git ctx pull --full` restores)"

// Server names a remote and its ref.
func Server(server remote.Info) string {
	return frame.Line(server.URL+" ("+server.Ref+")", 1000)
}

// Authenticated is yes, no, or unknown when the server was not heard from.
func Authenticated(s *teamsync.State) string {
	switch {
	case s.Reached:
		return "yes"
	case s.Denied():
		return "no"
	}
	return "unknown"
}

// Status gives the counts, then the pages behind them.
func Status(s *teamsync.State, most Rows) string {
	lastPull, drifted, user := "(never)", "unknown", s.User.DisplayName()
	if s.LastPull != "" {
		lastPull = headName(s.LastPull)
	}
	if s.Reached {
		drifted = strconv.Itoa(len(s.Drifted))
	}
	if s.User.Email != "" {
		user += " <" + s.User.Email + ">"
	}
	l := &listing{most: most}
	l.line("Initialized: yes")
	l.line("Server: %s", Server(s.Server))
	l.line("Repo: %s", frame.Line(s.Server.Repo, 200))
	l.line("Authenticated: %s", Authenticated(s))
	l.line("User: %s", frame.Line(user, 400))
	l.line("Local pages: %d", s.LocalPages)
	l.line("Last pull: %s", lastPull)
	l.line("Pages never pushed: %d", len(s.NeverPushed))
	l.line("Pages edited locally: %d", len(s.Edited))
	l.line("Pages drifted on server: %s", drifted)
	l.line("Pages in conflict: %d", len(s.Conflicts))
	if len(s.Local) > 0 {
		l.line("Pages private or draft: %d", len(s.Local))
	}
	if details := statusDetails(s, most); details != "" {
		l.WriteString("\n" + details)
	}
	return l.String()
}

func statusDetails(s *teamsync.State, most Rows) string {
	// A push leaves out a page in conflict, so that is listed only with its own fix.
	pushable := func(refs []page.Ref) []page.Ref { return lists.Without(refs, s.Conflicts) }
	l := &listing{most: most}
	l.group("Never pushed (`git ctx push`)", pushable(s.NeverPushed))
	l.group("Edited locally (`git ctx push`)", pushable(s.Edited))
	l.group("Removed, and not yet pushed (`git ctx push`)", pushable(s.Removed))
	l.local("Private or draft, and never sent", s.Local)
	l.group("Drifted on server (`git ctx pull`)", s.Drifted)
	l.group("In conflict (`git ctx resolve`)", s.Conflicts)
	l.proposals(s.Proposals)
	l.group(missingHeading, s.Missing)
	l.problems("Not usable as pages", s.Problems)
	if s.Vanished {
		l.vanished(s.Server.Ref)
	}
	if s.ServerError != nil {
		l.line("Drift is unknown: %s", frame.Line(s.ServerError.Error(), 2000))
		if fix := fault.FixOf(s.ServerError); fix != "" {
			l.line("fix: %s", fix)
		}
	}
	if err := s.Server.CheckPush(); err != nil {
		l.line("Cannot push: %s\nfix: %s", frame.Line(err.Error(), 2000), frame.Line(fault.FixOf(err), 2000))
	}
	if s.Server.Embedded {
		l.line("The remote is local to this clone. Share pages with `git ctx remote set NAME|URL`.")
	}
	return l.String()
}
